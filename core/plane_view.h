#pragma once

#include <cstddef>
#include <cstring>
#include <functional>

#include "core/box.h"
#include "core/sample_type.h"

namespace lamina {

/// Rows of samples in host memory that something else owns.
struct PlaneView {
  std::byte* data = nullptr;
  Index pitch_bytes = 0;
  Index height = 0;
  Index width = 0;
  SampleType type = SampleType::UInt8;

  template <class T = std::byte>
  T* row(Index y) const {
    return reinterpret_cast<T*>(data + y * pitch_bytes);
  }
  Index rowBytes() const { return width * sampleBytes(type); }
  bool contiguous() const { return pitch_bytes == rowBytes(); }
  PlaneView region(Range y, Range x) const {
    return {row(y.begin) + x.begin * sampleBytes(type), pitch_bytes, y.size(), x.size(), type};
  }
};

/// The planes have one size and type.
inline void copyPlane(const PlaneView& from, const PlaneView& to) {
  for (Index y = 0; y < from.height; ++y) std::memcpy(to.row(y), from.row(y), from.rowBytes());
}

/// Fills or reads slice `z`. The view is good only during the call.
using PlaneVisitor = std::function<void(Index z, const PlaneView& plane)>;

}  // namespace lamina
