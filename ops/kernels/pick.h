#pragma once

#include "ops/kernels/any_type.h"

// The projections that pick among the voxels of a line through the stack: the median and the sharpest.
namespace lamina {

/// From all slices of the input to one float32 slice. Their z ranges are unrelated. NaN is skipped.
struct ProjectMedian {};

/// Finds the lower middle one of some values without sorting them: one bit of its place among all values of
/// the type at a time, from how many of them lie below a candidate. NaN lies below nothing.
template <class T>
class MedianSearch {
 public:
  static constexpr std::uint32_t kFirstBit = 1U << (8 * sizeof(T) - 1);
  static constexpr T kHighest =
      std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();

  LAMINA_HD T candidate(std::uint32_t bit) const { return valueAt(place_ | bit); }
  /// Of `count` values, `below` are less than the candidate.
  LAMINA_HD void decide(std::uint32_t bit, std::uint32_t below, std::uint32_t count) {
    constexpr std::uint32_t kPlaceOfInfinity = 0xFF80'0000U;
    place_ |= 2 * below < count && (place_ | bit) <= kPlaceOfInfinity ? bit : 0;
  }

  /// After the last bit.
  LAMINA_HD T found() const { return valueAt(place_); }
  /// Of `count` values, `above` are greater than found(), and the least of those is `next`.
  LAMINA_HD float median(std::uint32_t count, std::uint32_t above, T next) const {
    if (count == 0) return std::numeric_limits<float>::quiet_NaN();
    const double lower = found();
    return static_cast<float>(2 * above == count ? (lower + next) / 2 : lower);
  }

 private:
  LAMINA_HD static T valueAt(std::uint32_t place) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<int>(place) + std::numeric_limits<T>::lowest());
    } else {
      return std::bit_cast<float>((place & kFirstBit) != 0 ? place ^ kFirstBit : ~place);
    }
  }

  std::uint32_t place_ = 0;
};

/// The square of the five-point Laplacian within each float32 slice, and 0 where that is NaN or infinite.
struct SquareLaplacian {
  LAMINA_HD static float apply(float centre, float left, float right, float above, float below) {
    const float laplacian = ((left - centre) + (right - centre)) + ((above - centre) + (below - centre));
    const float square = laplacian * laplacian;
    return square <= std::numeric_limits<float>::max() ? square : 0;
  }
};

/// Takes a slice of any type and its float32 sharpness. The outputs are the voxels that were sharpest so far,
/// and their sharpness. Each block has one slice, at any z.
struct KeepSharpest {
  /// The outputs are undefined so far.
  bool first = false;

  template <class T>
  LAMINA_HD void apply(T value, float sharpness, T& kept, float& kept_sharpness) const {
    // NaN loses to every voxel.
    const float own = isNanSample(value) ? -1 : sharpness;
    const bool wins = first || own > kept_sharpness;
    kept = wins ? value : kept;
    kept_sharpness = wins ? own : kept_sharpness;
  }
};

}  // namespace lamina
