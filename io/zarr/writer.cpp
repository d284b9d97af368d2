#include "io/zarr/writer.h"

#include <functional>
#include <utility>

#include "core/text.h"
#include "io/zarr/atomic_folder.h"
#include "io/zarr/attributes.h"
#include "io/zarr/zarr.h"

namespace lamina::io {
namespace zarr {
namespace {

constexpr Index kBatchOfPlanesBytes = Index{32} << 20;

}  // namespace

Interval unite(Interval one, Interval other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

ImageWriter::ImageWriter(FileSink sink, const StackInfo& info, bool compress)
    : info_(info),
      destination_{std::move(sink), threads_, pyramidOf(info.shape), averages(info), compress},
      ranges_(info.shape.c, kNoValues),
      batch_(std::clamp<Index>(kBatchOfPlanesBytes / info.planeBytes(), 1, 4 * threads_.size())) {}

void ImageWriter::add(const PlanePosition& position, const PlaneView& rows) {
  if (rows.height < info_.shape.y) return addBand(position, rows);
  Waiting& waiting = batch_[waiting_++];
  waiting.position = position;
  waiting.plane = rows;
  if (waiting_ == std::ssize(batch_)) return writeBatch();
  waiting.plane = waiting.buffer.takePlane(rows.height, rows.width, rows.type);
  copyPlane(rows, waiting.plane);
}

void ImageWriter::addBand(const PlanePosition& position, const PlaneView& rows) {
  const Index index = planeIndex("TCZ", info_.shape, position);
  PlaneWriter& plane = under_way_.try_emplace(index, destination_, position).first->second;
  widenToHold(ranges_[position.c], rows);
  plane.add(rows);
  if (plane.finished()) under_way_.erase(index);
}

void ImageWriter::writeBatch() {
  threads_.forEach(waiting_, [&](Index i) {
    batch_[i].range = kNoValues;
    widenToHold(batch_[i].range, batch_[i].plane);
    PlaneWriter(destination_, batch_[i].position).add(batch_[i].plane);
  });
  for (const Waiting& done : std::span(batch_).first(waiting_)) {
    ranges_[done.position.c] = unite(ranges_[done.position.c], done.range);
  }
  waiting_ = 0;
}

std::vector<Interval> ImageWriter::flush() {
  writeBatch();
  return std::exchange(ranges_, std::vector(info_.shape.c, kNoValues));
}

void ImageWriter::describe(const std::vector<Interval>& ranges, const std::string& recipe) const {
  const auto write_text = [&](const std::string& name, const std::string& text) {
    destination_.write(name, std::as_bytes(std::span(text)));
  };
  const std::vector<Level>& levels = destination_.levels;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    write_text(concat(i, "/.zarray"), describeLevel(levels[i], info_.type, destination_.compress));
  }
  write_text(".zattrs", describeImage(info_, std::ssize(levels), ranges, recipe));
  write_text(".zgroup", R"({"zarr_format": 2})");
}

}  // namespace zarr

void saveZarr(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options) {
  zarr::AtomicFolder folder(path, options.overwrite);
  zarr::ImageWriter writer(std::bind_front(&zarr::AtomicFolder::write, &folder), info, options.compress);
  for (Index t = 0; t < info.shape.t; ++t) {
    for (Index c = 0; c < info.shape.c; ++c) {
      feed(t, c, [&](Index z, const PlaneView& plane) { writer.add({t, c, z}, plane); });
    }
  }
  writer.describe(writer.flush(), options.recipe);
  folder.commit();
}

}  // namespace lamina::io
