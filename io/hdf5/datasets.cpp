#include "io/hdf5/datasets.h"

#include "io/arrays/array_axes.h"
#include "io/arrays/chunked_source.h"
#include "io/arrays/type_code.h"
#include "io/levels.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/raw_source.h"

namespace lamina::io::hdf5 {
namespace {

/// A virtual dataset is made of parts of other files, and the library fills in for any that it cannot find.
void checkVirtualParts(const Archive& archive, const std::string& path, const std::vector<std::string>& names,
                       Opening& opening) {
  const std::filesystem::path folder = archive.file()->path().parent_path();
  std::vector<std::string> missing;
  for (const std::string& name : names) {
    // "." is this file, and "%b" stands for as many numbers as there are files.
    if (name == "." || name.find("%b") != std::string::npos) continue;
    const std::filesystem::path part = pathFromUtf8(name);
    std::error_code ignored;
    const std::filesystem::path found =
        part.is_absolute() && !exists(part, ignored) ? folder / part.filename() : folder / part;
    if (exists(found, ignored)) {
      opening.openFile(found);
    } else {
      missing.push_back(name);
    }
  }
  if (missing.empty()) return;
  opening.reportDamage(archive.file()->path(),
                       concat("is incomplete: ", path, " lacks the files ", listBriefly(missing)),
                       "Their parts are blank");
}

/// A request to a worker costs as much as copying some 100 KiB, so small chunks are fetched by the row.
Shape widened(Shape chunk, const Shape& stored, SampleType type) {
  constexpr Index kWorthwhileBytes = Index{1} << 18;
  const Index bytes = checkedProduct({chunk.t, chunk.c, chunk.z, chunk.y, chunk.x, sampleBytes(type)});
  if (bytes > 0 && bytes < kWorthwhileBytes)
    chunk.x = std::min(chunk.x * (kWorthwhileBytes / bytes), stored.x);
  return chunk;
}

class DatasetSource final : public ChunkedSource {
 public:
  DatasetSource(std::shared_ptr<const Archive> archive, const Image& image, const ArrayAxes& axes,
                ChunkLayout layout)
      : ChunkedSource(archive->file()->path(), image.info, std::move(layout)),
        archive_(std::move(archive)),
        paths_(image.paths),
        letters_(axes.letters()) {}

 private:
  void checkUnchanged(const Box&) const override { archive_->file()->checkUnchanged(); }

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
};

std::shared_ptr<ChunkedSource> sourceOfDatasets(const std::shared_ptr<const Archive>& archive,
                                                const Image& image, const Storage& storage) {
  const ArrayAxes axes(archive->file()->path(), storage.lengths, image.letters);
  const Shape stored = axes.shapeOf(storage.lengths);
  checkLimits(archive->file()->path(), stored, image.info.type);
  const Shape chunk = storage.chunk.empty() ? unbrokenChunk(stored, image.info.type, axes.order())
                                            : widened(axes.shapeOf(storage.chunk), stored, image.info.type);
  return std::make_shared<DatasetSource>(
      archive, image, axes, ChunkLayout{chunk, axes.order(), storage.code.value_or(TypeCode{}).byte_order});
}

}  // namespace

std::vector<Series> seriesOf(const std::shared_ptr<const Archive>& archive, const std::vector<Image>& images,
                             Opening& opening) {
  const std::shared_ptr<const File>& file = archive->file();
  std::vector<Series> series;
  std::vector<std::shared_ptr<ChunkedSource>> chunked;
  for (const Image& image : images) {
    const Storage storage = archive->storage(image.paths.front());
    checkVirtualParts(*archive, image.paths.front(), storage.parts, opening);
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
    chunked.push_back(sourceOfDatasets(archive, image, storage));
    std::vector<std::shared_ptr<const Source>> levels;
    levels.reserve(image.levels.size());
    for (const Image& level : image.levels)
      levels.push_back(sourceOfDatasets(archive, level, archive->storage(level.paths.front())));
    series.push_back({image.name, withLevels(file->path(), chunked.back(), levels)});
  }
  ChunkedSource::verify(chunked, opening);
  return series;
}

}  // namespace lamina::io::hdf5
