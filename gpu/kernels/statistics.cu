// A few long-lived blocks walk the input, each gathering into its own shared memory, and add to the result
// once at the end. Counting is bound by shared-memory atomics, of which there is one per voxel, or one per
// eight where they are equal. The range is bound by bytes.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/statistics.h"

namespace lamina::gpu {
namespace {

using Count = unsigned long long;
constexpr int kThreads = 1024;
constexpr int kWidth = 8;
/// The vectors that a thread takes in one round.
template <class T>
constexpr int kRows = sizeof(T) <= 2 ? 4 : 1;

/// Threads side by side as far as a row goes, and blocks enough to fill the card `copies` times over in y.
Grid walkingGrid(const Queue& queue, const Block& input, Index shared_bytes, int copies = 1) {
  const unsigned across =
      std::min<unsigned>(kThreads, std::bit_ceil<unsigned>(divideUp(input.box.x.size(), kWidth)));
  const Index useful = divideUp(input.box.voxels(), kThreads * kWidth * 16);
  return {{1, copies, std::min<Index>(useful, queue.limits().multiprocessors)},
          {across, kThreads / across},
          shared_bytes};
}

__device__ int threadInBlock() {
  return threadIdx.y * blockDim.x + threadIdx.x;
}

/// Calls `visit(vector, lanes that count)` on this thread's share of the input. The block meets after each
/// round.
template <class T, class Visitor>
__device__ void walk(const LocalView<const T>& input, const Visitor& visit) {
  const unsigned tiles_across = input.last.x / (blockDim.x * kWidth) + 1;
  const unsigned tiles_down = input.last.y / (blockDim.y * kRows<T>)+1;
  const unsigned tiles = tiles_across * tiles_down * (input.last.z + 1);
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const int x = (tile % tiles_across * blockDim.x + threadIdx.x) * kWidth;
    const int y = (tile / tiles_across % tiles_down * blockDim.y + threadIdx.y) * kRows<T>;
    const int z = tile / tiles_across / tiles_down;
    if (input.holds(z, y, x)) {
      Vector<T, kWidth> values[kRows<T>];
#pragma unroll
      for (int row = 0; row < kRows<T>; ++row) values[row] = loadVector<kWidth>(input.at(z, y + row, x));
#pragma unroll
      for (int row = 0; row < kRows<T>; ++row) {
        if (y + row <= input.last.y) visit(values[row], min(kWidth, input.last.x + 1 - x));
      }
    }
    __syncthreads();
  }
}

template <class T, class Visitor>
__device__ void walkValues(const LocalView<const T>& input, const Visitor& visit) {
  walk(input, [&](const Vector<T, kWidth>& values, int lanes) {
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane) {
      if (lane < lanes) visit(static_cast<double>(values.lanes[lane]));
    }
  });
}

/// A block counts 2 x `words` values, chosen by its y, in 16 bits each. A counter that reaches 2^15 moves
/// that much to the result, and a round cannot add more than the 2^15 that it has left.
template <class T>
__global__ void __launch_bounds__(kThreads)
    countValues(GridPart grid, LocalView<const T> input, unsigned words, Count* counts) {
  constexpr unsigned kCarry = 1 << 15;
  static_assert(kThreads * kWidth * kRows<T> <= kCarry);
  extern __shared__ unsigned counters[];
  for (unsigned word = threadInBlock(); word < words; word += kThreads) counters[word] = 0;
  __syncthreads();

  const unsigned first_bin = grid.block().y * 2 * words;
  const auto count = [&](T value, unsigned times) {
    const unsigned bin = value - std::numeric_limits<T>::lowest() - first_bin;
    if (bin >= 2 * words) return;
    // Neighbouring values, which come together, are kept in different words.
    const unsigned shift = bin < words ? 0 : 16;
    unsigned* word = &counters[bin & (words - 1)];
    const unsigned before = atomicAdd(word, times << shift) >> shift;
    if (((before + times) & ~before & kCarry) == 0) return;
    atomicSub(word, kCarry << shift);
    atomicAdd(&counts[first_bin + bin], Count{kCarry});
  };
  walk(input, [&](const Vector<T, kWidth>& values, int lanes) {
    bool equal = true;
#pragma unroll
    for (int lane = 1; lane < kWidth; ++lane) equal &= values.lanes[lane] == values.lanes[0];
    if (equal) return count(values.lanes[0], lanes);
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane) {
      if (lane < lanes) count(values.lanes[lane], 1);
    }
  });

  for (unsigned bin = threadInBlock(); bin < 2 * words; bin += kThreads) {
    const unsigned left = counters[bin & (words - 1)] >> (bin < words ? 0 : 16) & 0xFFFF;
    if (left != 0) atomicAdd(&counts[first_bin + bin], Count{left});
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    countBins(GridPart, LocalView<const T> input, Bins bins, Count* counts) {
  extern __shared__ unsigned counters[];
  for (int bin = threadInBlock(); bin < bins.count; bin += kThreads) counters[bin] = 0;
  __syncthreads();
  walkValues(input, [&](double value) {
    if (const int bin = bins.find(value); bin >= 0) atomicAdd(&counters[bin], 1);
  });
  for (int bin = threadInBlock(); bin < bins.count; bin += kThreads) {
    if (counters[bin] != 0) atomicAdd(&counts[bin], Count{counters[bin]});
  }
}

/// Gives one range for each warp.
template <class T>
__global__ void __launch_bounds__(kThreads) findRange(GridPart, LocalView<const T> input, Interval* ranges) {
  Interval range{INFINITY, -INFINITY};
  walkValues(input, [&](double value) {
    if (isfinite(value)) range = {fmin(range.low, value), fmax(range.high, value)};
  });
  for (int step = 16; step > 0; step /= 2) {
    range = {fmin(range.low, __shfl_xor_sync(~0U, range.low, step)),
             fmax(range.high, __shfl_xor_sync(~0U, range.high, step))};
  }
  if (threadInBlock() % 32 == 0) ranges[(blockIdx.x * kThreads + threadInBlock()) / 32] = range;
}

void addCounts(std::span<const Count> found, std::span<std::uint64_t> counts) {
  for (std::size_t bin = 0; bin < found.size(); ++bin) counts[bin] += found[bin];
}

}  // namespace

void run(Queue& queue, const CountValues& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  visitType(input.type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
      constexpr unsigned kValues = 1 << 8 * sizeof(T);
      // Where shared memory cannot hold all counters, the input is read once for each share of them.
      const unsigned words =
          std::min<unsigned>(kValues / 2, std::bit_floor(queue.limits().shared_bytes / sizeof(unsigned)));
      const Grid grid = walkingGrid(queue, input, words * sizeof(unsigned), kValues / (2 * words));
      const auto count = [&](Count* counts) {
        launchKernel(queue.stream(), grid, countValues<T>, LocalView(queue.view<const T>(input)), words,
                     counts);
      };
      addCounts(queue.gather<Count>(kValues, count), kernel.counts);
    } else {
      throw std::logic_error("Only integers of up to 16 bits are counted per value");
    }
  });
}

void run(Queue& queue, const CountBins& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const auto count = [&](Count* counts) {
    visitType(input.type, [&]<class T>(T) {
      launchKernel(queue.stream(), walkingGrid(queue, input, kernel.bins.count * sizeof(unsigned)),
                   countBins<T>, LocalView(queue.view<const T>(input)), kernel.bins, counts);
    });
  };
  addCounts(queue.gather<Count>(kernel.bins.count, count), kernel.counts);
}

void run(Queue& queue, const FindRange& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Grid grid = walkingGrid(queue, input, 0);
  const auto find = [&](Interval* ranges) {
    visitType(input.type, [&]<class T>(T) {
      launchKernel(queue.stream(), grid, findRange<T>, LocalView(queue.view<const T>(input)), ranges);
    });
  };
  for (const Interval& range : queue.gather<Interval>(grid.blocks.x * kThreads / 32, find)) {
    *kernel.range = {std::min(kernel.range->low, range.low), std::max(kernel.range->high, range.high)};
  }
}

}  // namespace lamina::gpu
