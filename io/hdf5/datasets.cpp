#include "io/hdf5/datasets.h"

#include "io/arrays/array_axes.h"
#include "io/arrays/chunked_source.h"
#include "io/arrays/type_code.h"
#include "io/hdf5/parts.h"
#include "io/levels.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/raw_source.h"

namespace lamina::io::hdf5 {
namespace {

/// A request to a worker costs as much as copying some 100 KiB, so small chunks are fetched by the row.
Shape widened(Shape chunk, const Shape& stored, SampleType type) {
  constexpr Index kWorthwhileBytes = Index{1} << 18;
  const Index bytes = checkedProduct({chunk.t, chunk.c, chunk.z, chunk.y, chunk.x, sampleBytes(type)});
  if (bytes > 0 && bytes < kWorthwhileBytes)
    chunk.x = std::min(chunk.x * (kWorthwhileBytes / bytes), stored.x);
  return chunk;
}

/// The library takes half a megabyte for each part that it opens, so one request spans only so many.
Shape withinFewParts(Shape chunk, const Shape& stored, Index parts) {
  constexpr Index kMostParts = 32;
  Index room = divideUp(checkedProduct({stored.planes(), kMostParts}), std::max<Index>(parts, 1));
  for (Index* length : {&chunk.z, &chunk.c, &chunk.t}) {
    *length = std::min(*length, room);
    room /= *length;
  }
  return chunk;
}

class DatasetSource final : public ChunkedSource {
 public:
  DatasetSource(std::shared_ptr<const Archive> archive, const Image& image, const ArrayAxes& axes,
                ChunkLayout layout, std::vector<FileStamp> parts)
      : ChunkedSource(archive->file()->path(), image.info, std::move(layout)),
        archive_(std::move(archive)),
        paths_(image.paths),
        letters_(axes.letters()),
        parts_(std::move(parts)) {}

 private:
  void checkUnchanged(const Box&) const override {
    archive_->file()->checkUnchanged();
    checkPartsUnchanged(parts_);
  }

  Piece decode(const Shape& chunk_place) const override {
    Shape place = chunk_place;
    Shape shape = info().shape;
    Shape chunk = layout().chunk;
    Slab slab;
    for (const char axis : letters_) {
      const Index length = axis == '-' ? 1 : lengthOf(chunk, axis);
      const Index first = axis == '-' ? 0 : lengthOf(place, axis) * length;
      slab.room.push_back(length);
      slab.start.push_back(first);
      slab.count.push_back(axis == '-' ? 1 : std::min(length, lengthOf(shape, axis) - first));
    }
    const std::string& path = paths_[paths_.size() == 1 ? 0 : place.t * shape.c + place.c];
    const auto samples = std::make_shared<std::string>(archive_->read(path, slab, info().type));
    if (std::ssize(*samples) != chunkBytes()) throw archive_->file()->damaged(path, " cannot be read");
    return {samples, reinterpret_cast<std::byte*>(samples->data())};
  }

  std::shared_ptr<const Archive> archive_;
  std::vector<std::string> paths_;
  std::string letters_;
  std::vector<FileStamp> parts_;
};

std::shared_ptr<ChunkedSource> sourceOfDatasets(const std::shared_ptr<const Archive>& archive,
                                                const Image& image, const Storage& storage,
                                                Opening& opening) {
  const ArrayAxes axes(archive->file()->path(), storage.lengths, image.letters);
  const Shape stored = axes.shapeOf(storage.lengths);
  checkLimits(archive->file()->path(), stored, image.info.type);
  const Shape chunk = storage.chunk.empty()
                          ? withinFewParts(unbrokenChunk(stored, image.info.type, axes.order()), stored,
                                           std::ssize(storage.parts))
                          : widened(axes.shapeOf(storage.chunk), stored, image.info.type);
  return std::make_shared<DatasetSource>(
      archive, image, axes, ChunkLayout{chunk, axes.order(), storage.code.value_or(TypeCode{}).byte_order},
      checkParts(*archive, image.paths.front(), storage.parts, opening));
}

}  // namespace

std::vector<Series> seriesOf(const std::shared_ptr<const Archive>& archive, const std::vector<Image>& images,
                             Opening& opening) {
  const std::shared_ptr<const File>& file = archive->file();
  std::vector<Series> series;
  std::vector<std::shared_ptr<ChunkedSource>> chunked;
  for (const Image& image : images) {
    const Storage storage = archive->storage(image.paths.front());
    const ArrayAxes axes(file->path(), storage.lengths, image.letters);
    const std::endian byte_order = storage.code.value_or(TypeCode{}).byte_order;
    const Shape stored = axes.shapeOf(storage.lengths);
    checkLimits(file->path(), stored, image.info.type);
    if (storage.offset && stored == image.info.shape && axes.order().find("YX") != std::string::npos) {
      // Without the library, which takes one thread at a time.
      series.push_back(
          {image.name, openRaw(file, image.info, {*storage.offset, axes.order(), byte_order}, opening)});
      continue;
    }
    chunked.push_back(sourceOfDatasets(archive, image, storage, opening));
    std::vector<std::shared_ptr<const Source>> levels;
    levels.reserve(image.levels.size());
    for (const Image& level : image.levels)
      levels.push_back(sourceOfDatasets(archive, level, archive->storage(level.paths.front()), opening));
    series.push_back({image.name, withLevels(file->path(), chunked.back(), levels)});
  }
  ChunkedSource::verify(chunked, opening);
  return series;
}

}  // namespace lamina::io::hdf5
