#pragma once

#include <memory>
#include <vector>

#include "core/plane_view.h"
#include "core/stack_view.h"

namespace lamina {

/// Every block begins at a multiple of this many columns, and its rows are padded to one. So kernels can use
/// aligned vectors, and may read and write past the last column up to that multiple.
inline constexpr Index kColumnAlignment = 32;

/// One pitched allocation on a back end, holding the rows of one or more slices. Freed by its destructor.
class Slab {
 public:
  Slab() = default;
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;
  virtual ~Slab() = default;

  virtual std::byte* data() const = 0;
  virtual Index pitchBytes() const = 0;
};

/// The size of a block that has yet to be allocated.
struct BlockShape {
  Box box{};
  SampleType type = SampleType::UInt8;

  Index rowBytes() const { return roundUp(box.x.size(), kColumnAlignment) * sampleBytes(type); }
};

/// A box of a stack in a back end's memory. Copies share the voxels, which stay for as long as any copy does.
struct Block {
  Box box{};
  SampleType type = SampleType::UInt8;
  Index pitch_bytes = 0;
  /// The host's copy of the pointer table: where each slice begins. Only the back end follows these pointers.
  std::vector<std::byte*> slices{};
  /// The slab of each slice.
  std::vector<std::shared_ptr<Slab>> leases{};

  /// Some of the slices, without a copy of their voxels.
  Block withZ(Range z) const;
  /// Some of the rows, likewise.
  Block withY(Range y) const;
  /// Some of the columns, likewise. They begin at an aligned one.
  Block withX(Range x) const;
  /// Adds the slices of `next`, which has the same rows, columns and pitch.
  void append(const Block& next);

  /// For the back end whose memory is the host's.
  template <class T>
  StackView<T> hostView() const {
    return {slices.data(), pitch_bytes, box};
  }
  PlaneView hostPlane(Index z) const {
    return {slices[z - box.z.begin], pitch_bytes, box.y.size(), box.x.size(), type};
  }
};

}  // namespace lamina
