#pragma once

#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "gpu/kernels/warp.cuh"
#include "gpu/prefix_sum.h"
#include "gpu/sort.h"
#include "ops/methods/gather.h"
#include "ops/slab_pool.h"

namespace lamina::gpu {

inline constexpr unsigned kTaskThreads = 256;

/// Threads side by side as far as a row goes.
inline dim3 threadsFor(const Box& box) {
  const unsigned across = std::bit_ceil(static_cast<unsigned>(std::min<Index>(box.x.size(), kTaskThreads)));
  return {across, kTaskThreads / across};
}

template <class Task>
__global__ void __launch_bounds__(kTaskThreads) runTasks(GridPart grid, Box box, Task task) {
  const auto [z, y, x] = grid.thread();
  if (y < box.y.size() && x < box.x.size()) task(box.z.begin + z, box.y.begin + y, box.x.begin + x);
}

template <class Task>
__global__ void __launch_bounds__(kTaskThreads) runListedTasks(GridPart, Index count, Task task) {
  const Index i = Index{blockIdx.x} * kTaskThreads + threadIdx.x;
  if (i < count) task(i);
}

template <class T, class Task>
__global__ void __launch_bounds__(kTaskThreads) collectResults(GridPart, Index count, Task task, T* results) {
  const Index i = Index{blockIdx.x} * kTaskThreads + threadIdx.x;
  if (i < count) results[i] = task(i);
}

/// Warps add to one of several totals, far enough apart that they do not wait for each other.
inline constexpr int kPartialSums = 64;
inline constexpr int kPartialSumStride = 16;

template <class Task>
__global__ void __launch_bounds__(kTaskThreads)
    sumResults(GridPart grid, Box box, Task task, unsigned long long* totals) {
  const auto [z, y, x] = grid.thread();
  const unsigned own = warpSum(
      y < box.y.size() && x < box.x.size() ? task(box.z.begin + z, box.y.begin + y, box.x.begin + x) : 0);
  if (own == 0 || (threadIdx.y * blockDim.x + threadIdx.x) % 32 != 0) return;
  atomicAdd(&totals[static_cast<unsigned>(y + z) % kPartialSums * kPartialSumStride], own);
}

/// What one thread of a gather walks: a few rows of one column, through many slices. The slice before is
/// then still in the cache.
inline constexpr Zyx<Index> kGatherWalk{32, 8, 1};

/// Where all threads of a warp end on one key, as in a large object, one adds for them all.
template <class Gathered>
__device__ void flushTogether(methods::Tally<Gathered>& tally) {
  const unsigned holders = __ballot_sync(~0U, tally.key != 0);
  if (holders == 0) return;
  const std::uint64_t key = __shfl_sync(~0U, tally.key, __ffs(holders) - 1);
  if (__all_sync(~0U, tally.key == 0 || tally.key == key)) {
    for (int step = 16; step > 0; step /= 2) {
#pragma unroll
      for (std::uint64_t& total : tally.sums.totals) total += __shfl_xor_sync(~0U, total, step);
    }
#pragma unroll
    for (std::uint32_t& most : tally.sums.maxima) most = warpMax(most);
    tally.key = threadIdx.x == 0 ? key : 0;
  }
  tally.flush();
}

/// Bound by instructions, since the threads of a warp that are over the background wait for the others.
template <class Gathered, class Wants, class Add>
__global__ void __launch_bounds__(128, 8)
    gatherSums(GridPart grid, Box box, methods::SumsTable<Gathered> table, Wants wants, Add add) {
  constexpr int kSlices = kGatherWalk.z;
  constexpr int kRows = kGatherWalk.y;
  const Zyx<int> thread = grid.thread();
  const Index first_z = box.z.begin + Index{thread.z} * kSlices;
  const Index first_y = box.y.begin + Index{thread.y} * kRows;
  const Index x = box.x.begin + thread.x;
  methods::Tally<Gathered> tally{table};
  if (first_y < box.y.end && x < box.x.end && !table.isFull()) {
    const int last_row = static_cast<int>(min(Index{kRows}, box.y.end - first_y)) - 1;
    for (Index z = first_z; z < first_z + kSlices && z < box.z.end; ++z) {
      // These loads do not wait for each other, which gets the background out of the way at full speed.
      unsigned rows = 0;
#pragma unroll
      for (int row = 0; row < kRows; ++row)
        rows |= (wants(z, first_y + min(row, last_row), x) ? 1U : 0U) << row;
      for (rows &= ~0U >> (31 - last_row); rows != 0; rows &= rows - 1)
        add(z, first_y + __ffs(rows) - 1, x, tally);
    }
  }
  flushTogether(tally);
}

/// Runs the passes of ops/methods/executor.h, a task to a thread. Those that give a result wait for it.
class Executor {
 public:
  Executor(Queue& queue, const Launch& launch) : queue_(queue), launch_(launch) {}

  template <class T>
  StackView<T> view(const Block& block) const {
    return queue_.view<T>(block);
  }
  template <class T>
  const T* send(std::span<const T> values) const {
    return queue_.sendList(std::vector<T>(values.begin(), values.end()));
  }
  Block allocate(const BlockShape& shape) const { return launch_.pool.allocate(shape); }

  template <class Task>
  void forEach(const Box& box, const Task& task) const {
    launchKernel(stream(), Grid::covering(box.size(), threadsFor(box)), runTasks<Task>, box, task);
  }
  template <class Task>
  void forEach(Index count, const Task& task) const {
    if (count > 0)
      launchKernel(stream(), Grid::covering({1, 1, count}, kTaskThreads), runListedTasks<Task>, count, task);
  }

  template <class Task>
  Index sum(const Box& box, const Task& task) const {
    const auto launch = [&](unsigned long long* totals) {
      launchKernel(stream(), Grid::covering(box.size(), threadsFor(box)), sumResults<Task>, box, task,
                   totals);
    };
    Index total = 0;
    for (const auto part : queue_.gather<unsigned long long>(kPartialSums * kPartialSumStride, launch))
      total += part;
    return total;
  }

  /// The results last until the next pass that gives any.
  template <class T, class Task>
  std::span<const T> collect(Index count, const Task& task) const {
    if (count == 0) return {};
    return queue_.gather<T>(count, [&](T* results) {
      launchKernel(stream(), Grid::covering({1, 1, count}, kTaskThreads), collectResults<T, Task>, count,
                   task, results);
    });
  }

  void accumulate(std::uint32_t* numbers, Index count) const { sumPrefixes(queue_, numbers, count); }

  template <class Gathered, class Wants, class Add>
  void gather(const Box& box, const methods::SumsTable<Gathered>& table, const Wants& wants,
              const Add& add) const {
    launchKernel(stream(), Grid::covering(box.size(), {32, 4}, kGatherWalk), gatherSums<Gathered, Wants, Add>,
                 box, table, wants, add);
  }

  template <class Gathered>
  void putInOrder(const methods::SumsTable<Gathered>& table, Index count) const {
    sortIndices(queue_, table.used + 1, count, &table.entries->key, sizeof(Keyed<Gathered>));
  }

 private:
  const Stream& stream() const {
    launch_.job.throwIfStopped();
    return queue_.stream();
  }

  Queue& queue_;
  const Launch& launch_;
};

}  // namespace lamina::gpu

/// Defines the back end's run() of a kernel as the one in ops/methods.
#define LAMINA_RUN_AS_METHOD(Description)                                   \
  void run(Queue& queue, const Description& kernel, const Launch& launch) { \
    Executor executor(queue, launch);                                       \
    methods::run(executor, kernel, launch);                                 \
  }
