#include "io/arrays/stream.h"

#include "io/arrays/chunked_source.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/raw_source.h"

namespace lamina::io {
namespace {

class FileStream final : public Stream {
 public:
  explicit FileStream(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  Index size() const override { return file_->size(); }
  void read(Index offset, std::span<std::byte> into) const override { file_->read(offset, into); }
  void checkUnchanged() const override { file_->checkUnchanged(); }

 private:
  std::shared_ptr<const File> file_;
};

class MemoryStream final : public Stream {
 public:
  MemoryStream(std::shared_ptr<const File> file, std::string bytes)
      : file_(std::move(file)), bytes_(std::move(bytes)) {}

  Index size() const override { return std::ssize(bytes_); }
  void read(Index offset, std::span<std::byte> into) const override {
    std::memcpy(into.data(), bytes_.data() + offset, into.size());
  }
  void checkUnchanged() const override { file_->checkUnchanged(); }

 private:
  std::shared_ptr<const File> file_;
  std::string bytes_;
};

ChunkLayout streamLayout(const Shape& stored, SampleType type, const RawLayout& raw) {
  ChunkLayout layout{unbrokenChunk(stored, type, raw.axes), raw.axes, raw.byte_order};
  // In Fortran's order the axis that is listed first is the fastest.
  if (raw.axes.starts_with("XY")) layout.listed_axes.assign(raw.axes.rbegin(), raw.axes.rend());
  return layout;
}

class StreamSource final : public ChunkedSource {
 public:
  /// `stored` is the shape that the header states, of which `info` may have only a part.
  StreamSource(const std::filesystem::path& path, std::shared_ptr<const Stream> stream, const StackInfo& info,
               const Shape& stored, const RawLayout& raw)
      : ChunkedSource(path, info, streamLayout(stored, info.type, raw)),
        stream_(std::move(stream)),
        offset_(raw.offset),
        stream_steps_(stepsOf(stored, info.type, raw.axes)) {}

 private:
  Piece decode(const Shape& place) const override {
    const Shape& chunk = layout().chunk;
    const Shape& steps = stream_steps_;
    const Index offset = offset_ + place.t * chunk.t * steps.t + place.c * chunk.c * steps.c +
                         place.z * chunk.z * steps.z + place.y * chunk.y * steps.y +
                         place.x * chunk.x * steps.x;
    Piece piece = newPiece(chunkBytes());
    stream_->read(offset, std::span(piece.get(), std::min(chunkBytes(), stream_->size() - offset)));
    return piece;
  }

  void checkUnchanged(const Box&) const override { stream_->checkUnchanged(); }

  std::shared_ptr<const Stream> stream_;
  Index offset_;
  Shape stream_steps_;
};

}  // namespace

std::shared_ptr<const Stream> fileStream(std::shared_ptr<const File> file) {
  return std::make_shared<FileStream>(std::move(file));
}

std::shared_ptr<const Stream> memoryStream(std::shared_ptr<const File> file, std::string bytes) {
  return std::make_shared<MemoryStream>(std::move(file), std::move(bytes));
}

std::shared_ptr<const Source> openStream(const std::filesystem::path& path,
                                         std::shared_ptr<const Stream> stream, StackInfo info,
                                         const RawLayout& layout, Opening& opening) {
  checkLimits(path, info.shape, info.type);
  const Shape stored = info.shape;
  const Index bytes = layout.offset < 0 ? 0 : stream->size() - layout.offset;
  info.shape =
      opening.keepWhole(path, stored, planeOrderOf(layout.axes), countWholePlanes(info, layout.axes, bytes));
  return std::make_shared<StreamSource>(path, std::move(stream), info, stored, layout);
}

}  // namespace lamina::io
