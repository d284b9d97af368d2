// The method of ops/kernels/mean.h, in the registers of a warp: eight columns to a thread. At each step of
// the radius, the sums from the left and from the right move one column inward by a shuffle. Bound by
// arithmetic, at three operations per run and four per step.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/mean.h"

namespace lamina::gpu {
namespace {

constexpr int kMeanWidth = 8;
constexpr int kMeanWarps = 8;

struct FootprintSums {
  float columns[kMeanWidth] = {};
  float left[kMeanWidth] = {};
  float right[kMeanWidth] = {};

  /// Adds the column sums at the next smaller distance.
  __device__ __forceinline__ void step(bool is_centre) {
    const float from_left = __shfl_up_sync(~0U, left[kMeanWidth - 1], 1);
    const float from_right = __shfl_down_sync(~0U, right[0], 1);
#pragma unroll
    for (int i = 0; i < kMeanWidth; ++i) {
      const int back = kMeanWidth - 1 - i;
      left[back] = (back == 0 ? from_left : left[back - 1]) + columns[back];
      right[i] = (i == kMeanWidth - 1 ? from_right : right[i + 1]) + (is_centre ? 0 : columns[i]);
    }
  }
  __device__ float total(int lane) const {
    return left[lane] + right[lane];
  }
};

template <class T>
__global__ void __launch_bounds__(32 * kMeanWarps)
    filterMeans(GridPart grid, LocalView<const T> input, LocalView<T> output, WarpRow warp,
                const Footprint::Run* runs, int run_count, float scale, float whole_weight) {
  constexpr bool kMayBeNan = std::is_same_v<T, float>;
  const int z = grid.block().z;
  const int y = grid.thread().y;
  const int x = warp.x();
  if (y > output.last.y) return;

  FootprintSums values;
  FootprintSums weights;
  const Footprint::Run* run = inDeviceMemory(runs);
  for (int k = run->half_width; k >= 0; --k) {
    for (; run != runs + run_count && run->half_width == k; ++run) {
      const auto row = input.template nearestVector<kMeanWidth>(z + run->dz, y + run->dy, x);
#pragma unroll
      for (int i = 0; i < kMeanWidth; ++i) {
        if (row.lanes[i] != row.lanes[i]) continue;
        values.columns[i] += row.lanes[i] * scale;
        weights.columns[i] += scale;
      }
    }
    values.step(k == 0);
    if (kMayBeNan) weights.step(k == 0);
  }

  if (!warp.writes() || x > output.last.x) return;
  Vector<T, kMeanWidth> means;
#pragma unroll
  for (int i = 0; i < kMeanWidth; ++i)
    means.lanes[i] = narrow<T>(values.total(i) / (kMayBeNan ? weights.total(i) : whole_weight));
  storeVector(output.at(z, y, x), means);
}

}  // namespace

void run(Queue& queue, const Mean& kernel, const Launch& launch) {
  const Footprint& footprint = kernel.footprint;
  const std::vector<Footprint::Run> runs = footprint.widestFirst();
  const WarpRow warp(footprint.radius.x, kMeanWidth);
  const Index operations = 8 * (std::ssize(runs) + footprint.radius.x) * 256 / warp.columns();
  queue.inBursts(launch.outputs[0], operations, launch.job, [&](const Block& output) {
    visitKernelType(output.type, [&]<class T>(T) {
      launchKernel(queue.stream(), warp.grid(output.box.size(), 1, kMeanWarps), filterMeans<T>,
                   LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                   LocalView(queue.view<T>(output)), warp, queue.send(runs), runs.size(), kernel.scale(),
                   footprint.voxels() * kernel.scale());
    });
  });
}

}  // namespace lamina::gpu
