#include "io/zarr/plane_writer.h"

#include <utility>

#include "core/text.h"
#include "io/zarr/codecs.h"

namespace lamina::io::zarr {
namespace {

PlaneView rowsOf(const PlaneView& plane, Index begin, Index end) {
  return plane.region({begin, end}, {0, plane.width});
}

}  // namespace

std::string chunkName(std::size_t level, const PlanePosition& position, Index row, Index column) {
  return concat(level, "/", position.t, "/", position.c, "/", position.z, "/", row, "/", column);
}

PlaneWriter::PlaneWriter(const Destination& destination, const PlanePosition& position)
    : destination_(destination), position_(position), stages_(destination.levels.size()) {}

void PlaneWriter::addTo(std::size_t level, const PlaneView& rows) {
  store(level, rows);
  if (level + 1 == stages_.size()) return;
  Stage& stage = stages_[level];
  Index begin = 0;
  if (const std::optional<PlaneView> pair = std::exchange(stage.pair, {})) {
    copyPlane(rowsOf(rows, 0, ++begin), rowsOf(*pair, 1, 2));
    reduce(level, *pair);
  }
  const bool last = stage.written_rows == destination_.levels[level].shape.y;
  const Index end = rows.height - (last ? 0 : (rows.height - begin) % 2);
  if (begin < end) reduce(level, rowsOf(rows, begin, end));
  if (end < rows.height) {
    copyPlane(rowsOf(rows, end, rows.height),
              stage.pair.emplace(stage.pair_buffer.takePlane(2, rows.width, rows.type)));
  }
}

void PlaneWriter::reduce(std::size_t level, const PlaneView& rows) {
  Buffer buffer;
  const PlaneView half = buffer.takePlane(divideUp(rows.height, 2), divideUp(rows.width, 2), rows.type);
  halve(rows, half, destination_.average);
  addTo(level + 1, half);
}

void PlaneWriter::store(std::size_t level, PlaneView rows) {
  Stage& stage = stages_[level];
  const auto& [shape, chunk] = destination_.levels[level];
  while (rows.height > 0) {
    const Index left = shape.y - stage.written_rows;
    const Index wanted = std::min(chunk.y, left);
    Index taken = rows.height == left ? left : rows.height / chunk.y * chunk.y;
    if (stage.held_rows == 0 && taken > 0) {
      writeChunks(level, rowsOf(rows, 0, taken));
    } else {
      if (stage.held_rows == 0) stage.held = stage.held_buffer.takePlane(wanted, rows.width, rows.type);
      taken = std::min(rows.height, wanted - stage.held_rows);
      copyPlane(rowsOf(rows, 0, taken), rowsOf(stage.held, stage.held_rows, wanted));
      stage.held_rows = (stage.held_rows + taken) % wanted;
      if (stage.held_rows == 0) writeChunks(level, stage.held);
    }
    rows = rowsOf(rows, taken, rows.height);
  }
}

void PlaneWriter::writeChunks(std::size_t level, const PlaneView& rows) {
  const Shape& size = destination_.levels[level].chunk;
  const Index first_row = stages_[level].written_rows / size.y;
  const Index columns = divideUp(rows.width, size.x);
  destination_.threads.forEach(divideUp(rows.height, size.y) * columns, [&](Index i) {
    const Index top = i / columns * size.y;
    const Index left = i % columns * size.x;
    const PlaneView part =
        rows.region({top, std::min(top + size.y, rows.height)}, {left, std::min(left + size.x, rows.width)});
    Buffer buffer;
    PlaneView chunk = part;
    if (part.height < size.y || part.width < size.x || !part.contiguous()) {
      chunk = buffer.takePlane(size.y, size.x, rows.type);
      clearPlane(chunk);
      copyPlane(part, chunk);
    }
    const std::string name = chunkName(level, position_, first_row + i / columns, i % columns);
    if (!destination_.compress) return destination_.write(name, bytesOf(chunk));
    destination_.write(name, encodeChunk(bytesOf(chunk), rows.type));
  });
  stages_[level].written_rows += rows.height;
}

}  // namespace lamina::io::zarr
