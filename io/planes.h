#pragma once

#include <memory>
#include <span>

#include "core/plane_view.h"

// Moving samples between a file's layout and a plane.
namespace lamina::io {

class AtomicFile;
class File;

/// Bytes that are not cleared, so that those never written cost no memory.
class Buffer {
 public:
  /// At least `bytes` bytes. What was held before is lost.
  std::span<std::byte> take(Index bytes);
  /// The same as a plane without gaps.
  PlaneView takePlane(Index height, Index width, SampleType type);

 private:
  std::unique_ptr<std::byte[]> data_;
  Index capacity_bytes_ = 0;
};

/// The bytes of a plane without gaps.
std::span<std::byte> bytesOf(const PlaneView& plane);

void clearPlane(const PlaneView& plane);

/// Fills `into` with samples that lie `row_bytes` and `pixel_bytes` apart, from `first` on.
void gatherSamples(const std::byte* first, Index row_bytes, Index pixel_bytes, const PlaneView& into);

/// The same from a file, leaving the byte order alone. Samples without gaps go straight into `into`.
void readSamples(const File& file, Index offset, Index row_bytes, Index pixel_bytes, const PlaneView& into);

/// Writes the rows of `plane` one after the other, in large pieces.
void writeSamples(AtomicFile& file, Index offset, const PlaneView& plane);

}  // namespace lamina::io
