// A thread takes a line across the rows, so a warp reads and writes neighbouring voxels. Bound by bytes and
// by their latency: each of the two passes reads the volume twice and writes it once.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/distance.h"

namespace lamina::gpu {
namespace {

struct LineAlongY {
  std::byte* top;
  unsigned pitch_bytes;

  __device__ float& operator()(int y) const {
    return *inDeviceMemory(
        reinterpret_cast<float*>(top + std::uint64_t{pitch_bytes} * static_cast<unsigned>(y)));
  }
};

struct LineAlongZ {
  std::byte* const* table;
  Index offset_bytes;

  __device__ float& operator()(int z) const {
    return *inDeviceMemory(reinterpret_cast<float*>(inDeviceMemory(table)[z] + offset_bytes));
  }
};

__device__ LineAlongY lineAlongY(const StackView<float>& view, Index z, Index x) {
  return {reinterpret_cast<std::byte*>(&view.at(z, view.box.y.begin, x)),
          static_cast<unsigned>(view.pitch_bytes)};
}

__device__ LineAlongZ lineAlongZ(const StackView<float>& view, Index y, Index x) {
  return {view.table, (y - view.box.y.begin) * view.pitch_bytes + x * 4};
}

void spreadAlongZ(Executor& executor, const methods::Metric metric, const StackView<float> from,
                  const StackView<float> to) {
  executor.forEach(to.box.slice(0), [=] __device__(Index, Index y, Index x) {
    methods::spreadAlong(lineAlongZ(from, y, x), lineAlongZ(to, y, x), to.box.z.size(), metric.weights.z,
                         metric.unit);
  });
}

}  // namespace

void run(Queue& queue, const DistanceTransform& kernel, const Launch& launch) {
  const Box box = launch.outputs[0].box;
  const methods::Metric metric(kernel.spacing);
  const bool has_depth = !kernel.unfinished && box.z.size() > 1 && metric.weights.z > 0;
  // Each pass goes from one block to the other, and the last ends in the output.
  const Block& first = launch.outputs[has_depth ? 0 : 1];
  Executor executor(queue, launch);
  methods::squareDistancesAlongX(executor, launch.inputs[0], first, metric.weights.x);

  const StackView<float> one = executor.view<float>(first);
  const StackView<float> other = executor.view<float>(launch.outputs[has_depth ? 1 : 0]);
  const double unit = has_depth || kernel.unfinished ? 0 : metric.unit;
  executor.forEach({.z = {0, 1}, .y = box.z, .x = box.x}, [=] __device__(Index, Index z, Index x) {
    methods::spreadAlong(lineAlongY(one, z, x), lineAlongY(other, z, x), box.y.size(), metric.weights.y,
                         unit);
  });
  if (has_depth) spreadAlongZ(executor, metric, other, one);
}

void run(Queue& queue, const FinishDistances& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  const StackView<float> squares = executor.view<float>(launch.inputs[0]);
  spreadAlongZ(executor, methods::Metric(kernel.spacing), squares, executor.view<float>(launch.outputs[0]));
}

}  // namespace lamina::gpu
