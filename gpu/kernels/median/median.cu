// Chooses among the methods of this folder. All are exact, so the choice never shows in a result.
//
// 3 x 3: a thread walks down eight columns. It sorts each row's triples once and uses them for three outputs,
// whose median is the middle of the greatest low, the middle middle and the least high. Bound by bytes.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/median/methods.h"
#include "gpu/kernels/median/search.cuh"

namespace lamina::gpu {
namespace {

constexpr int kRows3x3 = 8;

__device__ unsigned middleOf(unsigned a, unsigned b, unsigned c) {
  return a ^ b ^ c ^ least(a, b, c) ^ greatest(a, b, c);
}

__device__ float middleOf(float a, float b, float c) {
  return greatest(least(a, b), least(greatest(a, b), c));
}

template <class T>
__global__ void __launch_bounds__(128)
    median3x3(GridPart grid, LocalView<const T> input, LocalView<T> output, Runs footprint) {
  using Word = WordOf<T>;
  constexpr int kWords = kWordsInVector<T>;
  const int z = grid.thread().z;
  const int first_y = grid.thread().y * kRows3x3;
  const int x = grid.thread().x * kVectorWidth;
  if (!output.holds(z, first_y, x)) return;

  const T* top = input.top(z, x);
  T* output_top = output.top(z, x);
  const int left = input.nearestX(x - 1) - x;
  const int right = input.nearestX(x + kVectorWidth) - x;
  // Where the row ends within the vector, the lanes past its end take the last voxel, which is at `right`.
  const auto past_end = lanesAfter<T>(right);

  Word low[3][kWords];
  Word middle[3][kWords];
  Word high[3][kWords];
  bool met_nan = false;
#pragma unroll
  for (int row = 0; row < kRows3x3 + 2; ++row) {
    const T* voxels = input.down(top, first_y + row - 1);
    const auto loaded = loadKeys(voxels);
    Word words[kWords + 2];
    words[0] = inEveryLane(voxels[left]);
    words[kWords + 1] = inEveryLane(voxels[right]);
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      if constexpr (std::is_same_v<T, float>) {
        words[i + 1] = past_end.lanes[i] != 0 ? words[kWords + 1] : loaded.lanes[i];
      } else {
        words[i + 1] = (words[kWords + 1] & past_end.lanes[i]) | (loaded.lanes[i] & ~past_end.lanes[i]);
      }
    }
    if constexpr (std::is_same_v<T, float>) {
#pragma unroll
      for (const float value : words) met_nan |= value != value;
    }

    Vector<Word, kWords> result;
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      const Word a = shiftedLeft<kLanesInWord<T> - 1>(words[i], words[i + 1]);
      const Word b = words[i + 1];
      const Word c = shiftedLeft<1>(words[i + 1], words[i + 2]);
      low[row % 3][i] = least(a, b, c);
      middle[row % 3][i] = middleOf(a, b, c);
      high[row % 3][i] = greatest(a, b, c);
      if (row < 2) continue;
      result.lanes[i] = middleOf(greatest(low[0][i], low[1][i], low[2][i]),
                                 middleOf(middle[0][i], middle[1][i], middle[2][i]),
                                 least(high[0][i], high[1][i], high[2][i]));
    }
    if (const int y = first_y + row - 2; row >= 2 && y <= output.last.y)
      storeVector(output.down(output_top, y), unpackKeys<T>(result));
  }

  if (!met_nan) return;
#pragma unroll 1
  for (int voxel = 0; voxel < kRows3x3 * kVectorWidth; ++voxel) {
    const int y = first_y + voxel / kVectorWidth;
    const int column = x + voxel % kVectorWidth;
    if (output.holds(z, y, column)) *output.at(z, y, column) = searchMedian(input, footprint, z, y, column);
  }
}

template <class T>
__global__ void medianBySearch(GridPart grid, LocalView<const T> input, LocalView<T> output, Runs footprint) {
  const auto [z, y, x] = grid.thread();
  if (output.holds(z, y, x)) *output.at(z, y, x) = searchMedian(input, footprint, z, y, x);
}

}  // namespace

void run(Queue& queue, const Median& kernel, const Launch& launch) {
  const Footprint& footprint = kernel.footprint;
  const bool is_3x3 = footprint.radius == Zyx<Index>{0, 1, 1} && footprint.isBox();
  if (!is_3x3 && (tryMedianNetwork(queue, footprint, launch) || tryMedianBitPlanes(queue, footprint, launch)))
    return;

  const Zyx<Index> per_thread = is_3x3 ? Zyx<Index>{1, kRows3x3, kVectorWidth} : Zyx<Index>{1, 1, 1};
  const auto filter = [&](const Block& output) {
    visitKernelType(output.type, [&]<class T>(T) {
      launchKernel(queue.stream(), Grid::covering(output.box.size(), {32, 4}, per_thread),
                   is_3x3 ? median3x3<T> : medianBySearch<T>,
                   LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                   LocalView(queue.view<T>(output)), Runs(queue, footprint));
    });
  };
  queue.inBursts(launch.outputs[0], is_3x3 ? 20 : 60 * footprint.voxels(), launch.job, filter);
}

}  // namespace lamina::gpu
