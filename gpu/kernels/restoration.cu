// Alignment and deconvolution: cuFFT, and one pass over memory between any two of its transforms. All of it
// is bound by bytes. An iteration of Richardson-Lucy moves 46 bytes per voxel besides its four transforms.
#include "gpu/kernels/map.cuh"
#include "ops/kernels/fourier.h"
#include "ops/kernels/grid.h"
#include "ops/kernels/richardson_lucy.h"
#include "ops/slab_pool.h"

namespace lamina::gpu {
namespace {

constexpr int kWarpLanes = 32;
constexpr int kRowsPerBlock = 8;
constexpr int kThreadsPerBlock = kWarpLanes * kRowsPerBlock;
constexpr int kColumnsPerLane = 8;

/// Each thread multiplies two complex numbers.
__global__ void multiplySpectra(GridPart, float4* spectrum, const float4* filter, Index count,
                                float2 factor) {
  const Index index = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const float4 a = spectrum[index];
  const float4 raw = filter[index];
  const float4 b = {raw.x * factor.x, raw.y * factor.y, raw.z * factor.x, raw.w * factor.y};
  spectrum[index] = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x, a.z * b.z - a.w * b.w,
                     a.z * b.w + a.w * b.z};
}

/// The device's copy of a table for each axis. It lasts as Queue::send says.
template <class T>
Zyx<const T*> sendAxes(Queue& queue, const Zyx<std::vector<T>>& tables) {
  std::vector<T> all = tables.z;
  all.insert(all.end(), tables.y.begin(), tables.y.end());
  all.insert(all.end(), tables.x.begin(), tables.x.end());
  const T* first = queue.send(all);
  return {first, first + tables.z.size(), first + tables.z.size() + tables.y.size()};
}

/// For kernels in which a warp takes a stretch of one row, its lanes side by side.
Grid overRows(const Block& output) {
  return Grid::covering(output.box.size(), {kWarpLanes, kRowsPerBlock}, {1, 1, kColumnsPerLane});
}

/// Calls `visit(x)` for this thread's columns in overRows(), up to `last`.
template <class Visitor>
__device__ __forceinline__ void forEachColumn(int last, const Visitor& visit) {
  const int first = blockIdx.x * kWarpLanes * kColumnsPerLane + threadIdx.x;
#pragma unroll
  for (int i = 0; i < kColumnsPerLane; ++i) {
    if (first + i * kWarpLanes <= last) visit(first + i * kWarpLanes);
  }
}

__global__ void reindexVoxels(GridPart grid, Zyx<const int*> sources, LocalView<const float> input,
                              LocalView<float> output) {
  const int z = grid.thread().z;
  const int y = grid.thread().y;
  if (!output.holds(z, y, 0)) return;
  const bool nowhere = sources.z[z] == Reindex::kNowhere || sources.y[y] == Reindex::kNowhere;
  const float* in = input.at(sources.z[z], sources.y[y], 0);
  float* out = output.at(z, y, 0);
  forEachColumn(output.last.x, [&](int x) {
    const int source = sources.x[x];
    out[x] = nowhere || source == Reindex::kNowhere ? 0.0F : in[source];
  });
}

__global__ void applyWindow(GridPart grid, Zyx<const float*> weights, float mean, LocalView<float> output) {
  const int z = grid.thread().z;
  const int y = grid.thread().y;
  if (!output.holds(z, y, 0)) return;
  const float row_weight = weights.z[z] * weights.y[y];
  float* row = output.at(z, y, 0);
  forEachColumn(output.last.x,
                [&](int x) { row[x] = ApplyWindow::apply(row[x], mean, row_weight * weights.x[x]); });
}

struct AddWeighted {
  Zyx<const float*> weights;
  float floor;

  __device__ void operator()(WeightedSums& sums, float value, const Zyx<int>& place, Index) const {
    sums.add(value, weights.z[place.z] * weights.y[place.y] * weights.x[place.x], floor);
  }
};

struct KeepPeak {
  __device__ void operator()(Peak& peak, float value, const Zyx<int>&, Index voxel) const {
    peak.merge({value, voxel});
  }
};

/// Warps take rows in turn. Without atomics, the order of the sums is the same every time.
template <class Result, class Add>
__global__ void reduceRows(GridPart, Add add, LocalView<const float> input, Result* parts) {
  const int height = input.last.y + 1;
  const int width = input.last.x + 1;
  const Index rows = static_cast<Index>(input.last.z + 1) * height;
  Result own;
  for (Index row = blockIdx.x * kRowsPerBlock + threadIdx.y; row < rows; row += gridDim.x * kRowsPerBlock) {
    const int z = static_cast<int>(row / height);
    const int y = static_cast<int>(row % height);
    const float* values = input.at(z, y, 0);
#pragma unroll 4
    for (int x = threadIdx.x; x < width; x += kWarpLanes) add(own, values[x], {z, y, x}, row * width + x);
  }

  __shared__ alignas(Result) std::byte storage[kThreadsPerBlock * sizeof(Result)];
  auto* results = reinterpret_cast<Result*>(storage);
  const int thread = threadIdx.y * kWarpLanes + threadIdx.x;
  results[thread] = own;
  for (int half = kThreadsPerBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) results[thread].merge(results[thread + half]);
  }
  if (thread == 0) parts[blockIdx.x] = results[0];
}

template <class Result, class Add>
Result reduce(Queue& queue, const Add& add, const Block& input) {
  const Index blocks =
      std::min<Index>(1024, divideUp(input.box.z.size() * input.box.y.size(), kRowsPerBlock));
  const auto launch = [&](Result* parts) {
    launchKernel(queue.stream(), {{1, 1, blocks}, {kWarpLanes, kRowsPerBlock}}, reduceRows<Result, Add>, add,
                 LocalView(queue.view<const float>(input)), parts);
  };
  Result all;
  for (const Result& part : queue.gather<Result>(blocks, launch)) all.merge(part);
  return all;
}

}  // namespace

void run(Queue& queue, const FourierTransform&, const Launch& launch) {
  queue.fourier().forward(launch.inputs[0], launch.outputs[0], launch.pool);
}

void run(Queue& queue, const FourierFilter& kernel, const Launch& launch) {
  const Block& grid = launch.inputs[0];
  const Zyx<Index> size = grid.box.size();
  const Block spectrum = launch.pool.allocate(gridStorage(size));
  queue.fourier().forward(grid, spectrum, launch.pool);

  // The storage has room for an odd count to be rounded up.
  const Index pairs = divideUp(size.z * size.y * (size.x / 2 + 1), 2);
  const auto scale = static_cast<float>(1 / static_cast<double>(grid.box.voxels()));
  launchKernel(queue.stream(), Grid::covering({1, 1, pairs}, kThreadsPerBlock), multiplySpectra,
               reinterpret_cast<float4*>(spectrum.slices.front()),
               reinterpret_cast<const float4*>(launch.inputs[1].slices.front()), pairs,
               float2{scale, kernel.correlate ? -scale : scale});
  queue.fourier().inverse(spectrum, launch.outputs[0], launch.pool);
}

void run(Queue& queue, const Reindex& kernel, const Launch& launch) {
  launchKernel(queue.stream(), overRows(launch.outputs[0]), reindexVoxels, sendAxes(queue, kernel.sources),
               LocalView(queue.view<const float>(launch.inputs[0])),
               LocalView(queue.view<float>(launch.outputs[0])));
}

void run(Queue& queue, const SumWeighted& kernel, const Launch& launch) {
  *kernel.sums = reduce<WeightedSums>(queue, AddWeighted{sendAxes(queue, kernel.weights), kernel.floor},
                                      launch.inputs[0]);
}

void run(Queue& queue, const ApplyWindow& kernel, const Launch& launch) {
  launchKernel(queue.stream(), overRows(launch.outputs[0]), applyWindow, sendAxes(queue, kernel.weights),
               kernel.mean, LocalView(queue.view<float>(launch.outputs[0])));
}

void run(Queue& queue, const FindPeak& kernel, const Launch& launch) {
  *kernel.peak = reduce<Peak>(queue, KeepPeak{}, launch.inputs[0]);
}

void run(Queue& queue, const Rectify& kernel, const Launch& launch) {
  map<float, float>(queue, kernel, launch.outputs[0], launch.inputs[0]);
}

void run(Queue& queue, const DivideImage& kernel, const Launch& launch) {
  visitKernelType(launch.inputs[1].type, [&]<class T>(T) {
    map<float, float, T>(queue, kernel, launch.outputs[0], launch.inputs[0], launch.inputs[1]);
  });
}

void run(Queue& queue, const CorrectEstimate& kernel, const Launch& launch) {
  map<float, float, float>(queue, kernel, launch.outputs[0], launch.inputs[0], launch.inputs[1]);
}

void run(Queue& queue, const Extrapolate& kernel, const Launch& launch) {
  map<float, float, float>(queue, kernel, launch.outputs[0], launch.inputs[0], launch.inputs[1]);
}

}  // namespace lamina::gpu
