#pragma once

#include <array>
#include <limits>
#include <vector>

#include "core/text.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline constexpr std::array kKernelTypes = {SampleType::UInt8, SampleType::UInt16, SampleType::Int16,
                                            SampleType::Float32};

using Size = Zyx<Index>;

/// Tiny ones, and ones on both sides of where vectors, warps and tiles end.
inline constexpr auto kOddSizes =
    std::to_array<Size>({{1, 1, 1},    {1, 1, 2},    {1, 2, 1},    {2, 1, 1},    {2, 3, 5},    {1, 7, 31},
                         {3, 2, 32},   {2, 5, 33},   {4, 8, 64},   {5, 9, 127},  {2, 3, 128},  {3, 17, 129},
                         {2, 5, 255},  {1, 4, 256},  {2, 35, 257}, {2, 3, 511},  {1, 2, 512},  {3, 4, 513},
                         {1, 6, 1023}, {2, 3, 1024}, {2, 9, 1025}, {1, 3, 2051}, {1, 263, 37}, {131, 3, 35}});

/// Longer than a CUDA grid is along y or z.
inline constexpr auto kLongSizes = std::to_array<Size>({{70'000, 1, 2}, {1, 70'000, 3}, {1, 2, 70'000}});

/// The stack that partsOfStack() cuts.
inline constexpr Size kCutSize{11, 45, 333};
/// Boxes at its corners and inside it, down to one slice, row, column and voxel.
std::vector<Box> partsOfStack();

/// "(3, 17, 129)".
std::string describeZyx(const Size& size);
/// "uint16, size (3, 17, 129)".
std::string describeCase(SampleType type, const Size& size);

/// Random, and with the awkward values of its type here and there: limits, zeros, NaN and infinities.
Volume awkwardVolume(const Box& box, SampleType type, std::uint64_t seed);

/// The voxels of a volume as real numbers, for references to work on.
template <class Real>
class Reals {
 public:
  explicit Reals(const Volume& volume) : box_(volume.box()) {
    forEachVoxel(
        box_, [&](Index z, Index y, Index x) { values_.push_back(static_cast<Real>(volume.at(z, y, x))); });
  }

  /// Beyond the box, the nearest voxel repeats.
  Real& nearest(const Size& at) {
    const auto within = [](Index index, Range range) {
      return std::clamp(index, range.begin, range.end - 1) - range.begin;
    };
    return values_[(within(at.z, box_.z) * box_.y.size() + within(at.y, box_.y)) * box_.x.size() +
                   within(at.x, box_.x)];
  }

 private:
  Box box_;
  std::vector<Real> values_;
};

/// The volume whose voxels are `value_at(z, y, x)`, rounded and saturated.
template <class ValueAt>
Volume tabulate(const Box& box, SampleType type, const ValueAt& value_at) {
  Volume volume(box, type);
  forEachVoxel(box, [&](Index z, Index y, Index x) { volume.set(z, y, x, value_at(z, y, x)); });
  return volume;
}

class KernelTest : public BackendTest {
 protected:
  /// Runs a kernel, and waits for it.
  void launch(const Kernel& kernel, const std::vector<Block>& inputs,
              const std::vector<Block>& outputs = {}) const;

  /// What `write` leaves in a poisoned block. That block lies within a larger one, and the test fails if
  /// anything around it changes.
  Volume written(const BlockShape& shape, const std::function<void(const Block&)>& write) const;
  /// The one output of a kernel.
  Volume resultOf(const Kernel& kernel, const std::vector<Volume>& inputs, const BlockShape& output) const;

  /// As toBlock(), but the slices lie in memory in reverse and with gaps, and the pitch is wider than usual.
  Block toScatteredBlock(const Volume& volume) const;

  /// Whether each of partsOfStack() comes out as it does in the whole: from the whole inputs, and from
  /// scattered ones that hold just what `radius` reaches. The inputs are of kCutSize.
  ::testing::AssertionResult partsMatchWhole(const Kernel& kernel, const std::vector<Volume>& inputs,
                                             SampleType output_type, const Size& radius = {}) const;
};

}  // namespace lamina::testing
