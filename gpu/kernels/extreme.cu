// A warp runs the kernel's program on four rows at once, in registers: eight columns to a thread, spread by
// shuffles. Adjacent rows that all four take are read once, so integers under a tall box go eight rows at
// once. A maximum is the minimum of flipped keys, and columns beyond the input count as the greatest key or
// as NaN. Small boxes are bound by bytes, and the rest by loads from the cache.
#include "gpu/kernels/keys.cuh"
#include "gpu/kernels/launch.cuh"
#include "ops/kernels/extreme.h"

namespace lamina::gpu {
namespace {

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

/// The extremes of the rows from `first` to `last` under `top`. Those beyond the input repeat one that is in
/// it.
template <bool kGreatest, class T>
__device__ __forceinline__ KeyVector<T> extremesOfRows(const LocalView<const T>& input, const T* top,
                                                       int first, int last) {
  const int count = input.nearestY(last) - input.nearestY(first);
  const T* start = input.down(top, first);
  const auto load = [&](unsigned row) { return loadKeys(input.below(start, row)); };
  KeyVector<T> kept = load(count);
#pragma unroll 4
  for (int row = 0; row < count; row += 2) {
    const KeyVector<T> one = load(row);
    const KeyVector<T> other = load(row + 1);
#pragma unroll
    for (int i = 0; i < kWordsInVector<T>; ++i) {
      kept.lanes[i] = kGreatest ? greatest(kept.lanes[i], one.lanes[i], other.lanes[i])
                                : least(kept.lanes[i], one.lanes[i], other.lanes[i]);
    }
  }
  return kept;
}

/// The key of the saturated difference of two keys' values.
template <class T>
__device__ __forceinline__ WordOf<T> keyOfDifference(WordOf<T> a, WordOf<T> b) {
  if constexpr (std::is_same_v<T, float>) {
    return a - b;
  } else if constexpr (std::is_signed_v<T>) {
    return __vsubss2(a ^ kSignBits<T>, b ^ kSignBits<T>) ^ kSignBits<T>;
  } else {
    return a - least(a, b);
  }
}

/// Lowers each of the rows to the input rows `first_dy` to `last_dy` away from it, which `load` gives by
/// their offset from the top one, and `loadLeast` as the least from one offset to another.
template <class Keys, int kWarpRows, class Load, class LoadLeast>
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
  // What all rows take comes first, which leaves registers for more warps.
  if (first_dy + kWarpRows - 1 <= last_dy) {
    const Keys keys = loadLeast(first_dy + kWarpRows - 1, last_dy);
#pragma unroll
    for (Keys& row : rows) lowerTo(row, keys);
  }
  Keys above[kWarpRows - 1];
  Keys below[kWarpRows - 1];
#pragma unroll
  for (int i = 0; i < kWarpRows - 1; ++i) {
    above[i] = load(first_dy + i);
    below[i] = load(last_dy + 1 + i);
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

/// `minuend` is read only if kSubtracts.
template <int kWarpRows, bool kSubtracts, class T>
__global__ void __launch_bounds__(32 * kExtremeWarps, sizeof(T) == 4  ? 2
                                                      : kWarpRows > 4 ? 3
                                                                      : 4)
    filterExtremes(GridPart grid, LocalView<const T> input, LocalView<T> output, WarpRow warp, unsigned flip,
                   const Extreme::Step* steps, int step_count, LocalView<const T> minuend) {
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
    joinRows(
        rows, step.first_dy, step.last_dy, [&](int dy) { return flipped(loadKeys(input.down(top, y + dy))); },
        [&](int first, int last) {
          return flipped(flip != 0 ? extremesOfRows<true>(input, top, y + first, y + last)
                                   : extremesOfRows<false>(input, top, y + first, y + last));
        });
    if (step.spread == 0) continue;
#pragma unroll
    for (KeyVector<T>& row : rows) spread(row, step.spread);
  }

  if (!warp.writes() || x > output.last.x) return;
#pragma unroll
  for (KeyVector<T>& row : rows) row = flipped(row);
  if constexpr (kSubtracts) {
    const T* top = minuend.top(z, x);
#pragma unroll
    for (int row = 0; row < kWarpRows; ++row) {
      const KeyVector<T> keys = loadKeys(minuend.down(top, y + row));
#pragma unroll
      for (int i = 0; i < kWordsInVector<T>; ++i)
        rows[row].lanes[i] = keyOfDifference<T>(keys.lanes[i], rows[row].lanes[i]);
    }
  }
  T* top = output.top(z, x);
#pragma unroll
  for (int row = 0; row < kWarpRows; ++row) {
    if (y + row <= output.last.y) storeVector(output.down(top, y + row), unpackKeys<T>(rows[row]));
  }
}

template <int kWarpRows, class T>
void launchExtremes(Queue& queue, const Extreme& kernel, std::span<const Block> inputs, const Block& output) {
  const WarpRow warp(kernel.radius.x, kVectorWidth);
  const unsigned flip = !kernel.greatest ? 0 : std::is_same_v<T, float> ? 0x80000000U : ~0U;
  const LocalView input(queue.view<const T>(inputs[0]), output.box);
  launchKernel(queue.stream(), warp.grid(output.box.size(), kWarpRows, kExtremeWarps),
               kernel.subtracted ? filterExtremes<kWarpRows, true, T> : filterExtremes<kWarpRows, false, T>,
               input, LocalView(queue.view<T>(output)), warp, flip, queue.send(kernel.steps),
               kernel.steps.size(),
               kernel.subtracted ? LocalView(queue.view<const T>(inputs[1]), output.box) : input);
}

}  // namespace

void run(Queue& queue, const Extreme& kernel, const Launch& launch) {
  const Index columns = WarpRow(kernel.radius.x, kVectorWidth).columns();
  const Index operations = (std::ssize(kernel.steps) * 4 + kernel.radius.y) * 256 / columns;
  const bool tall = kernel.steps.front().last_dy - kernel.steps.front().first_dy >= 32;
  queue.inBursts(launch.outputs[0], operations, launch.job, [&](const Block& output) {
    visitKernelType(output.type, [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>) {
        if (tall) return launchExtremes<8, T>(queue, kernel, launch.inputs, output);
      }
      launchExtremes<4, T>(queue, kernel, launch.inputs, output);
    });
  });
}

}  // namespace lamina::gpu
