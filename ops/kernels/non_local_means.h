#pragma once

#include <cfloat>
#include <cmath>

#include "core/box.h"
#include "core/host_device.h"

namespace lamina {

/// From a kernel type to float32, where the output reaches beyond the input in y and x. Edges repeat.
struct PadAsFloat {};

/// From float32 to a kernel type. The input holds all of margin() in y and x, also beyond the stack's edges.
///
/// For each offset within `search`, in the order z, y, x:
///  1. the squared differences between the stack and its shifted self are summed over a patch, along z, then
///     y, then x;
///  2. weightOf() makes each sum a weight;
///  3. those are summed over 3 x 3 voxels, along y and then x, so that the patches of its neighbours have a
///     say in a voxel too;
///  4. the shifted voxel joins the Mean with that weight, unless it is outside the stack.
/// Every sum ascends, and none is a running one, so the result does not depend on where a box begins.
struct NonLocalMeans {
  static constexpr int kLargestPatchRadius = 7;
  /// The reach of step 3.
  static constexpr int kSpread = 1;

  /// The weighted mean of the differences from a voxel, which keeps its digits on a large offset.
  struct Mean {
    float sum = 0;
    /// The voxel itself matches perfectly.
    float weights = (2 * kSpread + 1) * (2 * kSpread + 1);

    LAMINA_HD void add(float difference, float weight) {
      const bool finite = std::fabs(difference) <= FLT_MAX;
      sum += finite ? weight * difference : 0;
      weights += finite ? weight : 0;
    }
    LAMINA_HD float around(float own) const { return own + sum / weights; }
  };

  /// Of the whole stack.
  Zyx<int> size{};
  /// Radii.
  Zyx<int> patch{};
  Zyx<int> search{};
  /// The sum that noise alone accounts for.
  float expected = 0;
  /// 1 / the excess over that at which the weight reaches 0.
  float falloff = 0;

  Zyx<Index> margin() const {
    return {patch.z + search.z, patch.y + search.y + kSpread, patch.x + search.x + kSpread};
  }

  /// Close to an exponential, but the same on every processor. NaN gives 0.
  LAMINA_HD float weightOf(float squares) const {
    const float line = 1 - (squares - expected) * falloff;
    const float above_zero = line > 0 ? line : 0;
    const float held = above_zero < 1 ? above_zero : 1;
    return held * held * (held * held);
  }
};

}  // namespace lamina
