#include "io/planes.h"

#include "io/atomic_file.h"
#include "io/file.h"

namespace lamina::io {
namespace {

/// Large enough to hide the cost of a system call, and small enough to stay in the cache.
constexpr Index kBandBytes = Index{1} << 19;
/// Reading across a gap between rows is cheaper than another system call up to about this size.
constexpr Index kLargestGapBytes = 8192;

template <int kBytes>
void gatherRow(const std::byte* from, Index pixel_bytes, Index width, std::byte* to) {
  for (Index x = 0; x < width; ++x) std::memcpy(to + x * kBytes, from + x * pixel_bytes, kBytes);
}

}  // namespace

std::span<std::byte> Buffer::take(Index bytes) {
  if (bytes > capacity_bytes_) {
    data_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
    capacity_bytes_ = bytes;
  }
  return {data_.get(), static_cast<std::size_t>(bytes)};
}

PlaneView Buffer::takePlane(Index height, Index width, SampleType type) {
  const Index row_bytes = width * sampleBytes(type);
  return {take(height * row_bytes).data(), row_bytes, height, width, type};
}

std::span<std::byte> bytesOf(const PlaneView& plane) {
  return {plane.data, static_cast<std::size_t>(plane.height * plane.rowBytes())};
}

void clearPlane(const PlaneView& plane) {
  for (Index y = 0; y < plane.height; ++y) std::memset(plane.row(y), 0, plane.rowBytes());
}

void gatherSamples(const std::byte* first, Index row_bytes, Index pixel_bytes, const PlaneView& into) {
  const int bytes = sampleBytes(into.type);
  const auto gather = bytes == 1   ? gatherRow<1>
                      : bytes == 2 ? gatherRow<2>
                      : bytes == 4 ? gatherRow<4>
                                   : gatherRow<8>;
  for (Index y = 0; y < into.height; ++y) {
    if (pixel_bytes == bytes) {
      std::memcpy(into.row(y), first + y * row_bytes, into.rowBytes());
    } else {
      gather(first + y * row_bytes, pixel_bytes, into.width, into.row(y));
    }
  }
}

void readSamples(const File& file, Index offset, Index row_bytes, Index pixel_bytes, const PlaneView& into) {
  const int bytes = sampleBytes(into.type);
  if (pixel_bytes == bytes && (into.height == 1 || (row_bytes == into.rowBytes() && into.contiguous()))) {
    file.read(offset, bytesOf(into));
    return;
  }
  const Index span_bytes = (into.width - 1) * pixel_bytes + bytes;
  const Index band =
      row_bytes - span_bytes > kLargestGapBytes ? 1 : divideUp(std::max(kBandBytes, span_bytes), row_bytes);
  Buffer buffer;
  for (Index y = 0; y < into.height; y += band) {
    const PlaneView rows = into.region({y, std::min(y + band, into.height)}, {0, into.width});
    const std::span<std::byte> stored = buffer.take((rows.height - 1) * row_bytes + span_bytes);
    file.read(offset + y * row_bytes, stored);
    gatherSamples(stored.data(), row_bytes, pixel_bytes, rows);
  }
}

void writeSamples(AtomicFile& file, Index offset, const PlaneView& plane) {
  if (plane.contiguous()) {
    file.writeAt(offset, bytesOf(plane));
    return;
  }
  const Index band = divideUp(kBandBytes, plane.rowBytes());
  Buffer buffer;
  for (Index y = 0; y < plane.height; y += band) {
    const PlaneView rows = buffer.takePlane(std::min(band, plane.height - y), plane.width, plane.type);
    copyPlane(plane.region({y, y + rows.height}, {0, plane.width}), rows);
    file.writeAt(offset + y * plane.rowBytes(), bytesOf(rows));
  }
}

}  // namespace lamina::io
