#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/plane_view.h"

namespace lamina::testing {

/// A box of voxels in plain host memory, in the order z, y, x. Coordinates are the stack's own.
class Volume {
 public:
  /// All zeros.
  Volume(const Box& box, SampleType type);

  /// Integers from their whole range; floats from -1000 to 1000.
  static Volume random(const Box& box, SampleType type, std::uint64_t seed);
  /// Spread evenly over `values`.
  static Volume random(const Box& box, SampleType type, std::uint64_t seed, Interval values);
  static Volume constant(const Box& box, SampleType type, double value);

  const Box& box() const { return box_; }
  SampleType type() const { return type_; }
  const std::vector<std::byte>& bytes() const { return bytes_; }
  const std::byte* sample(Index z, Index y, Index x) const;
  /// A const volume's plane is for reading only.
  PlaneView plane(Index z) const;

  double at(Index z, Index y, Index x) const;
  /// Beyond the box, the nearest voxel repeats.
  double nearest(Index z, Index y, Index x) const;
  /// Rounds and saturates.
  void set(Index z, Index y, Index x, double value);
  /// Gives about `share` of the voxels one of `values`.
  void sprinkle(const std::vector<double>& values, double share, std::uint64_t seed);

  Volume crop(const Box& part) const;
  /// Copies in `part`, which is of the same type and lies within the box.
  void paste(const Volume& part);

 private:
  Index offsetBytes(Index z, Index y, Index x) const;

  Box box_;
  SampleType type_;
  std::vector<std::byte> bytes_;
};

/// The box of that size at the origin.
constexpr Box boxOf(const Zyx<Index>& size) {
  return {0, 0, {0, size.z}, {0, size.y}, {0, size.x}};
}

/// "z 0:3, y 2:5, x 0:64".
std::string describeBox(const Box& box);

/// Calls `visit(z, y, x)` for each voxel, in order.
template <class Visitor>
void forEachVoxel(const Box& box, const Visitor& visit) {
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    for (Index y = box.y.begin; y < box.y.end; ++y) {
      for (Index x = box.x.begin; x < box.x.end; ++x) visit(z, y, x);
    }
  }
}

/// Whether the boxes, the types and the values agree. NaN equals NaN, and 0 equals -0. A failure gives the
/// first voxel that differs, how many do, and the box around them.
::testing::AssertionResult sameVoxels(const Volume& actual, const Volume& expected);
/// Likewise, but finite values may differ by `absolute` + `relative` x |expected|, and the types may differ.
::testing::AssertionResult closeVoxels(const Volume& actual, const Volume& expected, double absolute,
                                       double relative = 0);

}  // namespace lamina::testing
