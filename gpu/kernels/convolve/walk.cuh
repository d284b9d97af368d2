#pragma once

#include <vector>

#include "gpu/kernels/vector.cuh"
#include "gpu/queue.h"

namespace lamina::gpu {

template <int kRadius>
struct PaddedWeights {
  float values[2 * kRadius + 1] = {};

  explicit PaddedWeights(const std::vector<float>& weights) {
    std::copy(weights.begin(), weights.end(), values + kRadius - weights.size() / 2);
  }
};

/// Calls `launch` with the least of kRadii that holds both radii, if there is one.
template <int... kRadii, class Function>
bool withPaddedRadius(Index one, Index other, bool finite, const Function& launch) {
  const auto attempt = [&]<int kRadius>(std::integral_constant<int, kRadius> radius) {
    const bool fits = finite ? std::max(one, other) <= kRadius : one == kRadius && other == kRadius;
    if (fits) launch(radius);
    return fits;
  };
  return (attempt(std::integral_constant<int, kRadii>()) || ...);
}

/// The unfinished sums of a column that is walked down: one register for each weight.
template <int kRadius>
struct OpenSums {
  /// Entry k has had the first k + 1 weights.
  float sums[2 * kRadius + 1] = {};

  /// Gives the sum that `value` is the last of.
  __device__ __forceinline__ float take(const PaddedWeights<kRadius>& weights, float value) {
#pragma unroll
    for (int k = 2 * kRadius; k >= 0; --k) sums[k] = fmaf(weights.values[k], value, k > 0 ? sums[k - 1] : 0);
    return sums[2 * kRadius];
  }
};

/// Up to this radius, a walk is never much slower than the general kernels.
inline constexpr int kShortRadius = 16;

/// A walk begins with two radii of work that gives no output. A long filter needs as many outputs to repay
/// that.
inline bool isWorthWalking(Index radius, Index outputs) {
  return radius <= kShortRadius || outputs >= 2 * radius;
}

/// For the same reason, it is as long as leaves the card enough warps.
inline int walkLength(const Queue& queue, const Block& output, int columns_per_thread, int radius) {
  const Index warps_wanted = 32 * queue.limits().multiprocessors;
  const Index steps = output.box.voxels() / (32 * columns_per_thread);
  const Index length = std::bit_floor<std::uint64_t>(steps / warps_wanted);
  return radius <= kShortRadius ? std::clamp<Index>(length, 16, 256) : std::clamp<Index>(length, 128, 1024);
}

}  // namespace lamina::gpu
