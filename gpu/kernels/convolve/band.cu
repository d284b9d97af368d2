// For radii whose margins would fill most of a warp. A block walks down a band of a slice, a column to a
// thread, and puts its sums into shared memory. After each eight rows, a thread filters eight neighbours of
// one of them along x. It is bound by arithmetic, at one multiply-add per weight, and for y a quarter more in
// the margins.
#include "gpu/kernels/convolve/short.h"
#include "gpu/kernels/convolve/walk.cuh"
#include "gpu/kernels/launch.cuh"

namespace lamina::gpu {
namespace {

constexpr int kBandThreads = 320;
constexpr int kBatchRows = 8;
constexpr int kNeighbours = 8;
using Four = Vector<float, 4>;

/// `places` begins a radius before the first of them.
template <class Out, int kRadius>
__device__ __forceinline__ Vector<Out, kNeighbours> filterNeighbours(const Four* places,
                                                                     const PaddedWeights<kRadius>& weights) {
  float sums[kNeighbours] = {};
  Four values;
#pragma unroll
  for (int place = 0; place < kNeighbours + 2 * kRadius; ++place) {
    if (place % 4 == 0) values = places[place / 4];
#pragma unroll
    for (int i = 0; i < kNeighbours; ++i) {
      if (const int k = place - i; k >= 0 && k <= 2 * kRadius)
        sums[i] = fmaf(weights.values[k], values.lanes[place % 4], sums[i]);
    }
  }
  Vector<Out, kNeighbours> narrowed;
#pragma unroll
  for (int i = 0; i < kNeighbours; ++i) narrowed.lanes[i] = narrow<Out>(sums[i]);
  return narrowed;
}

template <int kRadius>
constexpr int kBandWidth = kBandThreads - 2 * kRadius;

/// `height` is a multiple of kBatchRows.
template <int kRadius, class In, class Out>
__global__ void __launch_bounds__(kBandThreads, 2)
    walkBand(GridPart grid, LocalView<const In> input, LocalView<Out> output, PaddedWeights<kRadius> down,
             PaddedWeights<kRadius> across, int height) {
  // One batch is written while the other is read. The odd length spreads the rows over the banks.
  __shared__ Four batches[2][kBatchRows][kBandThreads / 4 + 1];
  const int z = grid.block().z;
  const int y = grid.block().y * height;
  const int x = grid.block().x * kBandWidth<kRadius>;
  const int end = min(y + height, output.last.y + 1);
  const int columns = min(kBandWidth<kRadius>, output.last.x + 1 - x);
  if (threadIdx.x / 32 * 32 >= columns + 2 * kRadius) return;
  const In* top = input.top(z, input.nearestX(x - kRadius + threadIdx.x));
  const int own_row = threadIdx.x % kBatchRows;
  const int own_x = threadIdx.x - own_row;

  In arriving[kBatchRows];
  const auto load = [&](int first) {
    if (first >= input.first.y && first + kBatchRows - 1 <= input.last.y) {
      const In* row = input.down(top, first);
#pragma unroll
      for (int i = 0; i < kBatchRows; ++i) arriving[i] = __ldg(input.below(row, i));
    } else {
#pragma unroll
      for (int i = 0; i < kBatchRows; ++i) arriving[i] = __ldg(input.down(top, first + i));
    }
  };
  load(y - kRadius);
  OpenSums<kRadius> open;
#pragma unroll 1
  for (int first = y - 2 * kRadius; first < end; first += kBatchRows) {
    auto& batch = batches[first / kBatchRows & 1];
#pragma unroll
    for (int i = 0; i < kBatchRows; ++i)
      reinterpret_cast<float*>(batch[i])[threadIdx.x] = open.take(down, arriving[i]);
    load(first + kRadius + kBatchRows);
    if (first < y) continue;
    __syncthreads();
    if (own_x < columns && first + own_row < end)
      storeVector(output.at(z, first + own_row, x + own_x),
                  filterNeighbours<Out>(&batch[own_row][own_x / 4], across));
  }
}

}  // namespace

bool tryBandFilterYx(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                     const Block& output) {
  const auto [radius_z, radius_y, radius_x] = kernel.radius();
  const Index longer = std::max(radius_y, radius_x);
  if (!isWorthWalking(longer, output.box.y.size())) return false;
  // The shorter filter is padded to the longer. If it is under a third of that, the general tiles are faster.
  if (3 * std::min(radius_y, radius_x) < longer) return false;
  return withPaddedRadius<24, 32>(radius_y, radius_x, finite, [&](auto radius) {
    constexpr int kRadius = decltype(radius)::value;
    const int height = walkLength(queue, output, 1, kRadius);
    Grid grid = Grid::covering(output.box.size(), 1, {1, height, kBandWidth<kRadius>});
    grid.threads = kBandThreads;
    visitTypePair(input, output, [&]<class In, class Out>(In, Out) {
      launchKernel(queue.stream(), grid, walkBand<kRadius, In, Out>,
                   LocalView(queue.view<const In>(input), output.box), LocalView(queue.view<Out>(output)),
                   PaddedWeights<kRadius>(kernel.weights.y), PaddedWeights<kRadius>(kernel.weights.x),
                   height);
    });
  });
}

}  // namespace lamina::gpu
