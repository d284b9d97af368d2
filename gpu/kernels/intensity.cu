// All are bound by bytes. A warp sums a few rows by itself and the host adds the warps' sums in order, so no
// result depends on timing.
#include "gpu/kernels/map.cuh"
#include "ops/kernels/intensity.h"

namespace lamina::gpu {
namespace {

constexpr int kWarpThreads = 32;
constexpr int kSumWidth = 8;
constexpr int kSumRows = 8;

struct ApplyFlatField {
  FlatField kernel;
  template <class T>
  __device__ float operator()(T value, float flat, float dark) const {
    return kernel.apply(value, flat, dark);
  }
};

/// The types are the same for all threads, so choosing them here costs little.
__global__ void castSamples(GridPart grid, Cast kernel, StackView<const std::byte> input,
                            SampleType input_type, StackView<std::byte> output, SampleType output_type) {
  const Zyx<int> thread = grid.thread();
  if (thread.y >= output.box.y.size() || thread.x >= output.box.x.size()) return;
  const Index z = output.box.z.begin + thread.z;
  const Index y = output.box.y.begin + thread.y;
  const std::byte* from = input.row(z, y);
  std::byte* to = output.row(z, y);
  const Index column = output.box.x.begin + thread.x - input.box.x.begin;
  const Cast::Value value = visitType(
      input_type, [&]<class In>(In) { return kernel.load(reinterpret_cast<const In*>(from)[column]); });
  visitType(output_type,
            [&]<class Out>(Out) { reinterpret_cast<Out*>(to)[thread.x] = Cast::store<Out>(value); });
}

template <class T>
__global__ void sumBands(GridPart grid, LocalView<const T> input, int bands, FiniteSum* sums) {
  const int z = grid.thread().z;
  const int band = grid.thread().y;
  if (band >= bands) return;
  FiniteSum own;
  for (int x = threadIdx.x * kSumWidth; x <= input.last.x; x += kWarpThreads * kSumWidth) {
#pragma unroll 4
    for (int row = 0; row < kSumRows; ++row) {
      const int y = band * kSumRows + row;
      const Vector<T, kSumWidth> values = loadVector<kSumWidth>(input.at(z, y, x));
#pragma unroll
      for (int lane = 0; lane < kSumWidth; ++lane) {
        if (input.holds(z, y, x + lane)) own.add(values.lanes[lane]);
      }
    }
  }
  for (int distance = kWarpThreads / 2; distance > 0; distance /= 2) {
    own.merge({__shfl_down_sync(~0U, own.sum, distance), __shfl_down_sync(~0U, own.count, distance)});
  }
  if (threadIdx.x == 0) sums[Index{z} * bands + band] = own;
}

}  // namespace

void run(Queue& queue, const Cast& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  launchKernel(queue.stream(), Grid::covering(output.box.size(), {64, 4}), castSamples, kernel,
               queue.view<const std::byte>(input), input.type, queue.view<std::byte>(output), output.type);
}

void run(Queue& queue, const FlatField& kernel, const Launch& launch) {
  const std::span<const Block> inputs = launch.inputs;
  visitKernelType(inputs[0].type, [&]<class T>(T) {
    map<float, T, float, float>(queue, ApplyFlatField{kernel}, launch.outputs[0], inputs[0], inputs[1],
                                inputs[2]);
  });
}

void run(Queue& queue, const SumSlices& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Index depth = input.box.z.size();
  const Index bands = divideUp(input.box.y.size(), kSumRows);
  const auto sums = queue.gather<FiniteSum>(depth * bands, [&](FiniteSum* results) {
    visitKernelType(input.type, [&]<class T>(T) {
      launchKernel(queue.stream(), Grid::covering({depth, bands, 1}, {kWarpThreads, 8}), sumBands<T>,
                   LocalView(queue.view<const T>(input)), static_cast<int>(bands), results);
    });
  });
  for (Index z = 0; z < depth; ++z) {
    for (const FiniteSum& band : sums.subspan(z * bands, bands)) kernel.sums[z].merge(band);
  }
}

}  // namespace lamina::gpu
