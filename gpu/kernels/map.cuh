#pragma once

#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"

// Each thread maps eight voxels of each of a few rows. Bound by bytes, unless the function works in double.
namespace lamina::gpu {

constexpr int kMapWidth = 8;
constexpr int kMapRows = 4;

template <class Function, class Out, class... In>
__global__ void mapVoxels(GridPart grid, Function function, LocalView<Out> output,
                          LocalView<const In>... inputs) {
  const auto [z, rows, vector] = grid.thread();
  const int x = vector * kMapWidth;
#pragma unroll 1
  for (int y = rows * kMapRows; y < (rows + 1) * kMapRows && output.holds(z, y, x); ++y) {
    const auto map = [&](const Vector<In, kMapWidth>&... values) {
      Vector<Out, kMapWidth> result;
#pragma unroll
      for (int lane = 0; lane < kMapWidth; ++lane) result.lanes[lane] = function(values.lanes[lane]...);
      return result;
    };
    storeVector(output.at(z, y, x), map(loadVector<kMapWidth>(inputs.at(z, y, x))...));
  }
}

/// Queues output = function(inputs...), voxel by voxel.
template <class Out, class... In, class Function, class... Blocks>
void map(Queue& queue, const Function& function, const Block& output, const Blocks&... inputs) {
  launchKernel(queue.stream(), Grid::covering(output.box.size(), {32, 4}, {1, kMapRows, kMapWidth}),
               mapVoxels<Function, Out, In...>, function, LocalView(queue.view<Out>(output)),
               LocalView(queue.view<const In>(inputs), output.box)...);
}

}  // namespace lamina::gpu
