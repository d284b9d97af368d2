// A thread makes a few sums that follow each other along the axis. Whole sums slide, at two loads per voxel,
// and bytes bound them. Others take one load and one addition in double per term.
#include "gpu/kernels/map.cuh"
#include "ops/kernels/local_threshold.h"

namespace lamina::gpu {
namespace {

/// `step` is 1 along the axis and 0 along the others.
template <class T>
__global__ void sumAlongAxis(GridPart grid, SumAlong kernel, Zyx<int> step, int length,
                             LocalView<const T> input, LocalView<double> output) {
  const Zyx<int> thread = grid.thread();
  int z = thread.z * (step.z != 0 ? length : 1);
  int y = thread.y * (step.y != 0 ? length : 1);
  int x = thread.x * (step.x != 0 ? length : 1);
  const auto term = [&](int offset) {
    return kernel.termOf(
        *input.at(z + offset * step.z, y + offset * step.y, input.nearestX(x + offset * step.x)));
  };
  double sum = 0;
  for (int i = 0; i < length && output.holds(z, y, x); ++i, z += step.z, y += step.y, x += step.x) {
    if (i > 0) {
      sum += term(kernel.radius) - term(-kernel.radius - 1);
    } else {
      for (int offset = -kernel.radius; offset <= kernel.radius; ++offset) sum += term(offset);
    }
    *output.at(z, y, x) = sum;
  }
}

struct ApplyCompareWithMean {
  CompareWithMean kernel;
  __device__ std::uint8_t operator()(double value, double sum) const {
    return kernel.apply(value, sum, kernel.box_voxels);
  }
  __device__ std::uint8_t operator()(double value, double sum, double count) const {
    return kernel.apply(value, sum, count);
  }
};

}  // namespace

void run(Queue& queue, const SumAlong& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  // Along x, longer stretches would spread a warp's loads over too many cache lines.
  const int length = !kernel.whole ? 1 : kernel.axis == 2 ? 4 : 32;
  Zyx<int> step;
  step[kernel.axis] = 1;
  Zyx<Index> per_thread{1, 1, 1};
  per_thread[kernel.axis] = length;
  queue.inBursts(launch.outputs[0], 64 * (kernel.radius / length + 1), launch.job, [&](const Block& output) {
    const auto sum = [&]<class T>(T) {
      launchKernel(queue.stream(), Grid::covering(output.box.size(), {32, 4}, per_thread), sumAlongAxis<T>,
                   kernel, step, length, LocalView(queue.view<const T>(input), output.box),
                   LocalView(queue.view<double>(output)));
    };
    if (input.type == SampleType::Float64) return sum(double{});
    visitKernelType(input.type, sum);
  });
}

void run(Queue& queue, const CompareWithMean& kernel, const Launch& launch) {
  const std::span<const Block> inputs = launch.inputs;
  const ApplyCompareWithMean compare{kernel};
  visitKernelType(inputs[0].type, [&]<class T>(T) {
    if constexpr (std::is_same_v<T, float>) {
      map<std::uint8_t, T, double, double>(queue, compare, launch.outputs[0], inputs[0], inputs[1],
                                           inputs[2]);
    } else {
      map<std::uint8_t, T, double>(queue, compare, launch.outputs[0], inputs[0], inputs[1]);
    }
  });
}

}  // namespace lamina::gpu
