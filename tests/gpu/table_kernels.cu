#include <cub/block/block_reduce.cuh>

#include "gpu/kernels/launch.cuh"
#include "tests/gpu/table_kernels.h"

namespace lamina::testing {
namespace {

using gpu::GridPart;
using gpu::RaggedEntry;

constexpr int kEntryThreads = 256;

template <class T>
__global__ void addMark(GridPart grid, StackView<const T> input, StackView<T> output) {
  const auto [z, y, x] = grid.thread();
  if (y < output.box.y.end && x < output.box.x.end) output.at(z, y, x) = input.at(z, y, x) + markOf(z, y, x);
}

__global__ void markEntry(GridPart grid, const RaggedEntry* table) {
  const RaggedEntry entry = table[grid.block().z];
  for (Index y = 0; y < entry.height; ++y) {
    for (Index x = threadIdx.x; x < entry.width; x += kEntryThreads)
      entry.row<float>(y)[x] += markOf(grid.block().z, y, x);
  }
}

__global__ void sumEntry(GridPart grid, const RaggedEntry* table, double* sums) {
  using Reduction = cub::BlockReduce<double, kEntryThreads>;
  __shared__ Reduction::TempStorage storage;
  const RaggedEntry entry = table[grid.block().z];
  double sum = 0;
  for (Index y = 0; y < entry.height; ++y) {
    for (Index x = threadIdx.x; x < entry.width; x += kEntryThreads) sum += entry.row<float>(y)[x];
  }
  sum = Reduction(storage).Sum(sum);
  if (threadIdx.x == 0) sums[grid.block().z] = sum;
}

}  // namespace

void addMarks(gpu::Queue& queue, const Block& input, const Block& output) {
  const auto launch = [&]<class T>(T) {
    gpu::launchKernel(queue.stream(), gpu::Grid::covering(output.box.size(), {32, 8}), addMark<T>,
                      queue.view<const T>(input), queue.view<T>(output));
  };
  input.type == SampleType::Int32 ? launch(std::int32_t{}) : visitKernelType(input.type, launch);
}

std::vector<double> markAndSum(gpu::Queue& queue, const std::vector<RaggedEntry>& entries) {
  const gpu::Grid grid{{std::ssize(entries), 1, 1}, kEntryThreads};
  const RaggedEntry* table = queue.send(entries);
  gpu::launchKernel(queue.stream(), grid, markEntry, table);
  const std::span<const double> sums = queue.gather<double>(std::ssize(entries), [&](double* found) {
    gpu::launchKernel(queue.stream(), grid, sumEntry, table, found);
  });
  return {sums.begin(), sums.end()};
}

}  // namespace lamina::testing
