#pragma once

#include <cfloat>
#include <vector>

#include "core/box.h"
#include "core/saturate.h"

// The stages of ImageJ's rolling ball, slice by slice. Every sum and product is in float and in ImageJ's
// order, so the result is the same to the last bit.
namespace lamina {

/// From a kernel type to float32: the 3 x 3 mean of `sign` x the input, and then the least of each square of
/// `factor` voxels, which is 1, 2, 4 or 8. NaN is skipped, and FLT_MAX stands for a square of nothing else.
struct ShrinkSmoothed {
  int factor = 1;
  float sign = 1;

  /// Along x first, and then along y.
  LAMINA_HD static float meanOfThree(float before, float own, float after) {
    return (before + own + after) * 0.33333333F;
  }
};

/// On float32 without NaN: the greatest of -FLT_MAX and of (the ball's height - the input) over a square
/// around each voxel. Only the input's own voxels count, and the output may reach beyond them.
///
/// Once, that is minus the height at which the ball touches the input from below. A second time, on that
/// result, it is the surface that the top of the ball sweeps.
struct RollBall {
  static constexpr int kLargestReach = 150;

  int reach = 0;
  /// A quarter of the ball: reach + 1 rows of as many heights, from the centre outwards.
  std::vector<float> heights{};
};

/// An axis of a shrunken slice, from which the full one is interpolated.
struct ShrunkenAxis {
  /// A voxel lies between these two, or beyond them at an edge.
  struct Taps {
    int first = 0;
    int second = 0;
    /// Of the first.
    float weight = 1;
  };

  int factor = 1;
  int length = 1;

  LAMINA_HD Taps tapsAt(int index) const {
    if (factor == 1) return {index, index, 1};
    if (length == 1) return {0, 0, 1};
    const int first = std::min((index - factor / 2) / factor, length - 2);
    const float centre = (static_cast<float>(index) + 0.5F) / static_cast<float>(factor);
    return {first, first + 1, 1 - (centre - (static_cast<float>(first) + 0.5F))};
  }
  Range tapsOf(Range voxels) const { return {tapsAt(voxels.begin).first, tapsAt(voxels.end - 1).second + 1}; }

  LAMINA_HD static float between(float first, float second, float weight) {
    return first * weight + second * (1 - weight);
  }
};

/// Subtracts from the first input `sign` x the second, a shrunken float32 background, which is interpolated
/// along x and then along y.
struct SubtractShrunken {
  ShrunkenAxis y{};
  ShrunkenAxis x{};
  float sign = 1;

  template <class T>
  LAMINA_HD T apply(T value, float background) const {
    const float rest = static_cast<float>(value) - sign * background;
    if constexpr (std::is_unsigned_v<T>) {
      // Dark objects hang from the top of the type. ImageJ rounds halves up.
      constexpr float kTop = std::numeric_limits<T>::max();
      const float raised = rest + (sign < 0 ? kTop + 0.5F : 0.5F);
      return static_cast<T>(static_cast<int>(raised < 0 ? 0 : raised > kTop ? kTop : raised));
    } else {
      return saturate<T>(rest);
    }
  }
};

}  // namespace lamina
