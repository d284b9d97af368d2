// Maps of a few operations per voxel, which bytes bound.
#include "gpu/kernels/map.cuh"
#include "ops/kernels/combine.h"

namespace lamina::gpu {
namespace {

template <class Description>
struct Apply {
  Description kernel;
  template <class... In>
  __device__ auto operator()(In... values) const {
    return kernel.apply(values...);
  }
};

struct ApplySharpen {
  Sharpen kernel;
  template <class T>
  __device__ T operator()(T value, float blurred) const {
    return narrow<T>(kernel.apply(value, blurred));
  }
};

}  // namespace

void run(Queue& queue, const Sharpen& kernel, const Launch& launch) {
  visitKernelType(launch.outputs[0].type, [&]<class T>(T) {
    map<T, T, float>(queue, ApplySharpen{kernel}, launch.outputs[0], launch.inputs[0], launch.inputs[1]);
  });
}

void run(Queue& queue, const ReplaceOutliers& kernel, const Launch& launch) {
  visitKernelType(launch.outputs[0].type, [&]<class T>(T) {
    map<T, T, T>(queue, Apply<ReplaceOutliers>{kernel}, launch.outputs[0], launch.inputs[0],
                 launch.inputs[1]);
  });
}

void run(Queue& queue, const JoinTerms& kernel, const Launch& launch) {
  const std::span<const Block> terms = launch.inputs;
  const Block& output = launch.outputs[0];
  const Apply<JoinTerms> join{kernel};
  if (terms.size() == 1) return map<float, float>(queue, join, output, terms[0]);
  if (terms.size() == 2) return map<float, float, float>(queue, join, output, terms[0], terms[1]);
  map<float, float, float, float>(queue, join, output, terms[0], terms[1], terms[2]);
}

void run(Queue& queue, const FillMarked& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  visitSize(output.type, [&]<class T>(T) {
    map<T, T, std::uint8_t>(queue, Apply<FillMarked::On<T>>{kernel.on<T>(output.type)}, output,
                            launch.inputs[0], launch.inputs[1]);
  });
}

}  // namespace lamina::gpu
