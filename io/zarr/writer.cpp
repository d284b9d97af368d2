#include <cmath>

#include "core/text.h"
#include "core/thread_pool.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/zarr/atomic_folder.h"
#include "io/zarr/attributes.h"
#include "io/zarr/codecs.h"
#include "io/zarr/zarr.h"

namespace lamina::io {
namespace zarr {
namespace {

/// Planes are gathered into batches, so that all cores have one to reduce, compress and write.
class ImageWriter {
 public:
  ImageWriter(const std::filesystem::path& path, const StackInfo& info, const SaveOptions& options)
      : folder_(path, options.overwrite),
        info_(info),
        options_(options),
        levels_(pyramidOf(info.shape)),
        ranges_(info.shape.c, kNoValues),
        batch_(std::clamp<Index>(kBatchBytes / info.planeBytes(), 1, 4 * threads_.size())) {}

  void add(const PlanePosition& position, const PlaneView& plane) {
    Waiting& waiting = batch_[waiting_++];
    waiting.position = position;
    waiting.plane = plane;
    if (waiting_ == std::ssize(batch_)) return flush();
    waiting.plane = waiting.buffer.takePlane(plane.height, plane.width, plane.type);
    copyPlane(plane, waiting.plane);
  }

  void commit() {
    flush();
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      writeText(concat(i, "/.zarray"), describeLevel(levels_[i], info_.type, options_.compress));
    }
    writeText(".zattrs", describeImage(info_, std::ssize(levels_), ranges_, options_.recipe));
    writeText(".zgroup", R"({"zarr_format": 2})");
    folder_.commit();
  }

 private:
  static constexpr Index kBatchBytes = Index{32} << 20;
  static constexpr Interval kNoValues{HUGE_VAL, -HUGE_VAL};

  struct Waiting {
    PlanePosition position{};
    PlaneView plane{};
    Buffer buffer{};
    Interval range{};
  };

  void writeText(const std::string& name, const std::string& text) const {
    folder_.write(name, std::as_bytes(std::span(text)));
  }

  void flush() {
    threads_.forEach(waiting_, [&](Index i) {
      batch_[i].range = kNoValues;
      widenToHold(batch_[i].range, batch_[i].plane);
      writePyramid(batch_[i].position, batch_[i].plane);
    });
    for (const Waiting& done : std::span(batch_).first(waiting_)) {
      Interval& range = ranges_[done.position.c];
      range = {std::min(range.low, done.range.low), std::max(range.high, done.range.high)};
    }
    waiting_ = 0;
  }

  void writePyramid(const PlanePosition& position, PlaneView plane) {
    std::array<Buffer, 2> buffers;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      if (i > 0) {
        const PlaneView half = buffers[i % 2].takePlane(levels_[i].shape.y, levels_[i].shape.x, plane.type);
        halve(plane, half, averages(info_));
        plane = half;
      }
      writeChunks(concat(i, "/", position.t, "/", position.c, "/", position.z), plane, levels_[i].chunk);
    }
  }

  void writeChunks(const std::string& prefix, const PlaneView& plane, const Shape& size) {
    const Index columns = divideUp(plane.width, size.x);
    threads_.forEach(divideUp(plane.height, size.y) * columns, [&](Index i) {
      const Index top = i / columns * size.y;
      const Index left = i % columns * size.x;
      const PlaneView part = plane.region({top, std::min(top + size.y, plane.height)},
                                          {left, std::min(left + size.x, plane.width)});
      Buffer buffer;
      PlaneView chunk = part;
      if (part.height < size.y || part.width < size.x || !part.contiguous()) {
        chunk = buffer.takePlane(size.y, size.x, plane.type);
        clearPlane(chunk);
        copyPlane(part, chunk);
      }
      const std::string name = concat(prefix, "/", i / columns, "/", i % columns);
      if (!options_.compress) return folder_.write(name, bytesOf(chunk));
      folder_.write(name, encodeChunk(bytesOf(chunk), plane.type));
    });
  }

  AtomicFolder folder_;
  const StackInfo& info_;
  const SaveOptions& options_;
  std::vector<Level> levels_;
  std::vector<Interval> ranges_;
  ThreadPool threads_;
  std::vector<Waiting> batch_;
  Index waiting_ = 0;
};

}  // namespace
}  // namespace zarr

void saveZarr(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options) {
  zarr::ImageWriter writer(path, info, options);
  for (Index t = 0; t < info.shape.t; ++t) {
    for (Index c = 0; c < info.shape.c; ++c) {
      feed(t, c, [&](Index z, const PlaneView& plane) { writer.add({t, c, z}, plane); });
    }
  }
  writer.commit();
}

}  // namespace lamina::io
