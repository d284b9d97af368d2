#pragma once

#include "core/box.h"
#include "ops/kernels/any_type.h"

namespace lamina {

/// Each voxel of the output is the mean of a block of the input, which is of any type. NaN is skipped.
struct BlockMean {
  /// With no more than this on each axis, the sums of integers are exact.
  static constexpr Index kLargestFactor = 256;

  Zyx<Index> factor{1, 1, 1};

  LAMINA_HD Index voxels() const { return factor.z * factor.y * factor.x; }
};

/// The sum of some floats of a block.
template <class T>
struct BlockSum {
  double sum = 0;
  double count = 0;

  LAMINA_HD void add(T sample) {
    const bool known = !isNanSample(sample);
    sum += known ? static_cast<double>(sample) : 0;
    count += known ? 1 : 0;
  }
  LAMINA_HD void merge(const BlockSum& other) {
    sum += other.sum;
    count += other.count;
  }
  LAMINA_HD T mean(Index /*voxels*/) const { return toSample<T>(sum / count); }
};

template <class T>
requires(std::is_integral_v<T> && !kIsWideInteger<T>) struct BlockSum<T> {
  std::int64_t sum = 0;

  LAMINA_HD void add(T sample) { sum += sample; }
  LAMINA_HD void merge(const BlockSum& other) { sum += other.sum; }
  LAMINA_HD T mean(Index voxels) const {
    return static_cast<T>(std::rint(static_cast<double>(sum) / static_cast<double>(voxels)));
  }
};

/// 64-bit integers are summed in halves, counting from the type's lowest value, and divided by long division.
template <class T>
requires kIsWideInteger<T>
struct BlockSum<T> {
  static constexpr auto kLowest = static_cast<std::uint64_t>(std::numeric_limits<T>::lowest());

  std::uint64_t high = 0;
  std::uint64_t low = 0;

  LAMINA_HD void add(T sample) {
    const std::uint64_t rise = static_cast<std::uint64_t>(sample) - kLowest;
    merge({rise >> 32, rise & 0xFFFF'FFFFU});
  }
  LAMINA_HD void merge(const BlockSum& other) {
    high += other.high;
    low += other.low;
  }
  LAMINA_HD T mean(Index voxels) const {
    const auto count = static_cast<std::uint64_t>(voxels);
    const std::uint64_t rest = ((high % count) << 32) + low;
    const std::uint64_t quotient = ((high / count) << 32) + rest / count;
    const bool up = 2 * (rest % count) + quotient % 2 > count;
    return static_cast<T>(quotient + (up ? 1 : 0) + kLowest);
  }
};

}  // namespace lamina
