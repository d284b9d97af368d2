#pragma once

#include "gpu/kernels/keys.cuh"
#include "gpu/queue.h"
#include "ops/kernels/median.h"

// The median of one voxel, for any footprint and with NaN skipped: the range of values is halved until one is
// left, counting the footprint each time. It takes about five passes, and serves where no faster method does.
namespace lamina::gpu {

struct Runs {
  const Footprint::Run* runs;
  int count;

  Runs(Queue& queue, const Footprint& footprint)
      : runs(queue.send(footprint.runs)), count(footprint.runs.size()) {}
};

template <class T, class Visitor>
__device__ void forEachNeighbour(const LocalView<const T>& input, const Runs& footprint, int z, int y, int x,
                                 const Visitor& visit) {
  for (int i = 0; i < footprint.count; ++i) {
    const auto [dz, dy, half_width] = inDeviceMemory(footprint.runs)[i];
    const T* row = input.at(z + dz, y + dy, 0);
    for (int dx = -half_width; dx <= half_width; ++dx) visit(static_cast<float>(row[input.nearestX(x + dx)]));
  }
}

/// By their keys, so that halving a range ends within 32 steps.
__device__ inline float halfway(float low, float high) {
  const float value = valueOfKey<float>(keyOf(low) + (keyOf(high) - keyOf(low)) / 2);
  return value < high ? value : low;  // -0 is not below 0.
}

/// float holds every value of the kernel types, and its comparisons, fminf and fmaxf all pass over NaN.
template <class T>
__device__ __noinline__ T searchMedian(LocalView<const T> input, Runs footprint, int z, int y, int x) {
  int count = 0;
  float low = INFINITY;
  float high = -INFINITY;
  forEachNeighbour(input, footprint, z, y, x, [&](float value) {
    count += value == value;
    low = fminf(low, value);
    high = fmaxf(high, value);
  });
  if (count == 0) return narrow<T>(NAN);

  while (low < high) {
    const float pivot = halfway(low, high);
    int at_most = 0;
    float below = low;
    float above = high;
    forEachNeighbour(input, footprint, z, y, x, [&](float value) {
      at_most += value <= pivot;
      if (value <= pivot) below = fmaxf(below, value);
      if (value > pivot) above = fminf(above, value);
    });
    if (2 * at_most == count) return narrow<T>(meanOfMiddle(below, above));
    if (2 * at_most > count) {
      high = below;
    } else {
      low = above;
    }
  }
  return narrow<T>(low);
}

}  // namespace lamina::gpu
