// A warp runs the kernel's program on four rows at once, in registers: eight columns to a thread, spread by
// shuffles. Adjacent rows that all four take are read once. A maximum is the minimum of flipped keys, and
// columns beyond the input count as the greatest key or as NaN. Small boxes are bound by bytes, and the rest
// by loads from the cache.
#include "gpu/kernels/keys.cuh"
#include "gpu/kernels/launch.cuh"
#include "ops/kernels/extreme.h"

namespace lamina::gpu {
namespace {

constexpr int kWarpRows = 4;
constexpr int kExtremeWarps = 8;

template <class Word, int kWords>
__device__ __forceinline__ void lowerTo(Vector<Word, kWords>& kept, const Vector<Word, kWords>& keys) {
#pragma unroll
  for (int i = 0; i < kWords; ++i) kept.lanes[i] = least(kept.lanes[i], keys.lanes[i]);
}

/// By less than a thread's columns.
template <int kColumns, class Word, int kWords>
__device__ __forceinline__ void spreadNear(Vector<Word, kWords>& row) {
  constexpr int kLanes = kLanesInWord<Word>;
  constexpr int kReach = (kColumns + kLanes - 1) / kLanes;
  constexpr int kOddLanes = kColumns % kLanes;
  Word wide[kWords + 2 * kReach + 1] = {};
#pragma unroll
  for (int i = 0; i < kWords; ++i) wide[kReach + i] = row.lanes[i];
#pragma unroll
  for (int i = 0; i < kReach; ++i) {
    wide[i] = __shfl_up_sync(~0U, row.lanes[kWords - kReach + i], 1);
    wide[kReach + kWords + i] = __shfl_down_sync(~0U, row.lanes[i], 1);
  }
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    const int right = kReach + i + kColumns / kLanes;
    row.lanes[i] = least(shiftedLeft<kOddLanes>(wide[i], wide[i + 1]), row.lanes[i],
                         shiftedLeft<kOddLanes>(wide[right], wide[right + 1]));
  }
}

template <class Word, int kWords>
__device__ __forceinline__ void spread(Vector<Word, kWords>& row, int columns) {
  if (columns == 1) return spreadNear<1>(row);
  if (columns == 2) return spreadNear<2>(row);
  if (columns == 4) return spreadNear<4>(row);
#pragma unroll
  for (Word& word : row.lanes) {
    word = least(__shfl_up_sync(~0U, word, columns / kVectorWidth), word,
                 __shfl_down_sync(~0U, word, columns / kVectorWidth));
  }
}

/// The extremes of the rows that `load` gives from `first` to `last`.
template <bool kGreatest, class Load>
__device__ __forceinline__ auto extremesOfRows(int first, int last, const Load& load) {
  auto kept = load(last);
#pragma unroll 4
  for (int row = first; row < last; row += 2) {
    const auto one = load(row);
    const auto other = load(row + 1);
#pragma unroll
    for (int i = 0; i < std::ssize(kept.lanes); ++i) {
      kept.lanes[i] = kGreatest ? greatest(kept.lanes[i], one.lanes[i], other.lanes[i])
                                : least(kept.lanes[i], one.lanes[i], other.lanes[i]);
    }
  }
  return kept;
}

/// Lowers each of the rows to the input rows `first_dy` to `last_dy` away from it, which `load` gives by
/// their offset from the top one, and `loadLeast` as the least from one offset to another.
template <class Keys, class Load, class LoadLeast>
__device__ __forceinline__ void joinRows(Keys (&rows)[kWarpRows], int first_dy, int last_dy, const Load& load,
                                         const LoadLeast& loadLeast) {
  if (last_dy - first_dy < kWarpRows - 2) {
#pragma unroll 1
    for (int dy = first_dy; dy <= last_dy; ++dy) {
#pragma unroll
      for (int row = 0; row < kWarpRows; ++row) lowerTo(rows[row], load(dy + row));
    }
    return;
  }
  Keys above[kWarpRows - 1];
  Keys below[kWarpRows - 1];
#pragma unroll
  for (int i = 0; i < kWarpRows - 1; ++i) {
    above[i] = load(first_dy + i);
    below[i] = load(last_dy + 1 + i);
  }
  // What all rows take goes in with the nearest row above them and the nearest below.
  if (first_dy + kWarpRows - 1 <= last_dy) {
    const Keys keys = loadLeast(first_dy + kWarpRows - 1, last_dy);
    lowerTo(above[kWarpRows - 2], keys);
    lowerTo(below[0], keys);
  }
#pragma unroll
  for (int i = 0; i < kWarpRows - 1; ++i) {
    const int up = kWarpRows - 2 - i;
    if (i > 0) lowerTo(above[up], above[up + 1]);
    if (i > 0) lowerTo(below[i], below[i - 1]);
    lowerTo(rows[up], above[up]);
    lowerTo(rows[i + 1], below[i]);
  }
}

template <class T>
__global__ void __launch_bounds__(32 * kExtremeWarps)
    filterExtremes(GridPart grid, LocalView<const T> input, LocalView<T> output, WarpRow warp, unsigned flip,
                   const Extreme::Step* steps, int step_count) {
  const int z = grid.block().z;
  const int y = grid.thread().y * kWarpRows;
  const int x = warp.x();
  if (y > output.last.y) return;
  const bool reads = x >= input.first.x && x <= input.last.x;
  const auto beyond = lanesAfter<T>(reads ? input.last.x - x : -1);
  const auto flipped = [&](KeyVector<T> keys) {
#pragma unroll
    for (int i = 0; i < kWordsInVector<T>; ++i)
      keys.lanes[i] =
          std::bit_cast<WordOf<T>>((std::bit_cast<unsigned>(keys.lanes[i]) ^ flip) | beyond.lanes[i]);
    return keys;
  };

  KeyVector<T> rows[kWarpRows];
#pragma unroll
  for (KeyVector<T>& row : rows) row = std::bit_cast<KeyVector<T>>(lanesAfter<T>(-1));
#pragma unroll 1
  for (int i = 0; i < step_count; ++i) {
    const Extreme::Step step = inDeviceMemory(steps)[i];
    const T* top = input.top(z + step.dz, reads ? x : input.first.x);
    const auto load = [&](int dy) { return packKeys(loadVector<kVectorWidth>(input.down(top, y + dy))); };
    joinRows(
        rows, step.first_dy, step.last_dy, [&](int dy) { return flipped(load(dy)); },
        [&](int first, int last) {
          return flipped(flip != 0 ? extremesOfRows<true>(first, last, load)
                                   : extremesOfRows<false>(first, last, load));
        });
    if (step.spread == 0) continue;
#pragma unroll
    for (KeyVector<T>& row : rows) spread(row, step.spread);
  }

  if (!warp.writes() || x > output.last.x) return;
  T* top = output.top(z, x);
#pragma unroll
  for (int row = 0; row < kWarpRows; ++row) {
    if (y + row <= output.last.y) storeVector(output.down(top, y + row), unpackKeys<T>(flipped(rows[row])));
  }
}

}  // namespace

void run(Queue& queue, const Extreme& kernel, const Launch& launch) {
  const WarpRow warp(kernel.radius.x, kVectorWidth);
  const unsigned flip = !kernel.greatest ? 0 : isFloat(launch.outputs[0].type) ? 0x80000000U : ~0U;
  const Index operations = (std::ssize(kernel.steps) * 4 + kernel.radius.y) * 256 / warp.columns();
  queue.inBursts(launch.outputs[0], operations, launch.job, [&](const Block& output) {
    visitKernelType(output.type, [&]<class T>(T) {
      launchKernel(queue.stream(), warp.grid(output.box.size(), kWarpRows, kExtremeWarps), filterExtremes<T>,
                   LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                   LocalView(queue.view<T>(output)), warp, flip, queue.send(kernel.steps),
                   kernel.steps.size());
    });
  });
}

}  // namespace lamina::gpu
