// For the median, the rows of a block's threads share out the slices of some neighbouring columns, and add up
// their counts in shared memory. It reads those columns once for each bit of the type, mostly from the cache,
// which bounds it. The other two are bound by bytes.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/pick.h"

namespace lamina::gpu {
namespace {

constexpr unsigned kMedianThreads = 256;

/// Folds `term(voxel)` over a column of all slices. Every thread of the block calls this, and gets the result
/// for its own column.
template <class Value, class T, class Term, class Combine>
__device__ Value foldColumn(const LocalView<const T>& input, int y, int x, Value start, const Term& term,
                            const Combine& combine) {
  __shared__ Value shares[kMedianThreads];
  Value own = start;
#pragma unroll 4
  for (int z = input.first.z + static_cast<int>(threadIdx.y); z <= input.last.z;
       z += static_cast<int>(blockDim.y)) {
    own = combine(own, term(*input.at(z, y, x)));
  }
  shares[threadIdx.y * blockDim.x + threadIdx.x] = own;
  __syncthreads();
  Value all = start;
  for (unsigned row = 0; row < blockDim.y; ++row) all = combine(all, shares[row * blockDim.x + threadIdx.x]);
  __syncthreads();
  return all;
}

template <class T>
__global__ void __launch_bounds__(kMedianThreads)
    projectMedians(GridPart grid, LocalView<const T> input, LocalView<float> output) {
  constexpr T kHighest = MedianSearch<T>::kHighest;
  const int y = grid.block().y;
  // Threads beyond the last column repeat it, since all must come to the barriers.
  const int x = output.nearestX(grid.thread().x);
  const auto countIf = [&](const auto& test) {
    return foldColumn(
        input, y, x, 0U, [&](T value) { return test(value) ? 1U : 0U; },
        [](unsigned a, unsigned b) { return a + b; });
  };

  const unsigned count = countIf([](T value) { return !isNanSample(value); });
  MedianSearch<T> search;
#pragma unroll 1
  for (std::uint32_t bit = MedianSearch<T>::kFirstBit; bit != 0; bit >>= 1) {
    const T candidate = search.candidate(bit);
    search.decide(bit, countIf([=](T value) { return value < candidate; }), count);
  }
  const T found = search.found();
  const unsigned above = countIf([=](T value) { return value > found; });
  const T next = foldColumn(
      input, y, x, kHighest, [=](T value) { return value > found ? value : T{kHighest}; },
      [](T a, T b) { return a < b ? a : b; });
  if (threadIdx.y == 0 && x == grid.thread().x) *output.at(0, y, x) = search.median(count, above, next);
}

__global__ void squareLaplacian(GridPart grid, LocalView<const float> input, LocalView<float> output) {
  const auto [z, y, x] = grid.thread();
  if (!output.holds(z, y, x)) return;
  *output.at(z, y, x) = SquareLaplacian::apply(*input.at(z, y, x), *input.at(z, y, input.nearestX(x - 1)),
                                               *input.at(z, y, input.nearestX(x + 1)), *input.at(z, y - 1, x),
                                               *input.at(z, y + 1, x));
}

/// Each view has one slice, which is the nearest to any z.
template <class T>
__global__ void keepSharpest(GridPart grid, KeepSharpest kernel, LocalView<const T> values,
                             LocalView<const float> sharpness, LocalView<T> kept,
                             LocalView<float> kept_sharpness) {
  const auto [z, y, x] = grid.thread();
  if (!kept.holds(z, y, x)) return;
  kernel.apply(*values.at(z, y, x), *sharpness.at(z, y, x), *kept.at(z, y, x), *kept_sharpness.at(z, y, x));
}

}  // namespace

void run(Queue& queue, const ProjectMedian& /*kernel*/, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const unsigned rows =
      std::bit_floor(static_cast<unsigned>(std::clamp<Index>(input.box.z.size() / 16, 1, 8)));
  const unsigned columns = kMedianThreads / rows;
  const Grid grid{{1, output.box.y.size(), divideUp(output.box.x.size(), columns)}, {columns, rows}};
  visitKernelType(input.type, [&]<class T>(T) {
    launchKernel(queue.stream(), grid, projectMedians<T>, LocalView(queue.view<const T>(input), output.box),
                 LocalView(queue.view<float>(output)));
  });
}

void run(Queue& queue, const SquareLaplacian& /*kernel*/, const Launch& launch) {
  const Block& output = launch.outputs[0];
  launchKernel(queue.stream(), Grid::covering(output.box.size(), {64, 4}), squareLaplacian,
               LocalView(queue.view<const float>(launch.inputs[0]), output.box),
               LocalView(queue.view<float>(output)));
}

void run(Queue& queue, const KeepSharpest& kernel, const Launch& launch) {
  const Block& kept = launch.outputs[0];
  visitType(kept.type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(kept.box.size(), {64, 4}), keepSharpest<T>, kernel,
                 LocalView(queue.view<const T>(launch.inputs[0]), kept.box),
                 LocalView(queue.view<const float>(launch.inputs[1]), kept.box),
                 LocalView(queue.view<T>(kept)), LocalView(queue.view<float>(launch.outputs[1]), kept.box));
  });
}

}  // namespace lamina::gpu
