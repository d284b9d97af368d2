// 3 x 3: a thread walks down eight columns. It sorts each row's triples once and uses them for three outputs,
// whose median is the middle of the greatest low, the middle middle and the least high. Integers go two to a
// register. Bound by bytes.
//
// Any other footprint, and any neighbourhood with NaN: a thread halves the range of values until one is left,
// counting the footprint each time. Bound by arithmetic, at about five passes.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/median.h"

namespace lamina::gpu {
namespace {

struct Runs {
  const Footprint::Run* runs;
  int count;
};

template <class T, class Visitor>
__device__ void forEachNeighbour(const LocalView<const T>& input, const Runs& footprint, int z, int y, int x,
                                 const Visitor& visit) {
  for (int i = 0; i < footprint.count; ++i) {
    const auto [dz, dy, half_width] = inDeviceMemory(footprint.runs)[i];
    const T* row = input.at(z + dz, y + dy, 0);
    for (int dx = -half_width; dx <= half_width; ++dx) visit(static_cast<float>(row[input.nearestX(x + dx)]));
  }
}

/// Floats as unsigned integers in the same order, so that halving a range ends within 32 steps.
__device__ float halfway(float low, float high) {
  const auto key = [](float value) {
    return __float_as_uint(value) ^ (__float_as_int(value) >> 31 | 0x80000000U);
  };
  const unsigned middle = key(low) + (key(high) - key(low)) / 2;
  const float value = __uint_as_float(middle ^ (~static_cast<int>(middle) >> 31 | 0x80000000U));
  return value < high ? value : low;  // -0 is not below 0.
}

/// float holds every value of the kernel types, and its comparisons, fminf and fmaxf all pass over NaN.
template <class T>
__device__ T searchMedian(const LocalView<const T>& input, const Runs& footprint, int z, int y, int x) {
  int count = 0;
  float low = INFINITY;
  float high = -INFINITY;
  forEachNeighbour(input, footprint, z, y, x, [&](float value) {
    count += value == value;
    low = fminf(low, value);
    high = fmaxf(high, value);
  });
  if (count == 0) return narrow<T>(NAN);

  while (low < high) {
    const float pivot = halfway(low, high);
    int at_most = 0;
    float below = low;
    float above = high;
    forEachNeighbour(input, footprint, z, y, x, [&](float value) {
      at_most += value <= pivot;
      if (value <= pivot) below = fmaxf(below, value);
      if (value > pivot) above = fminf(above, value);
    });
    if (2 * at_most == count) return narrow<T>(meanOfMiddle(below, above));
    if (2 * at_most > count) {
      high = below;
    } else {
      low = above;
    }
  }
  return narrow<T>(low);
}

template <class T>
__global__ void medianOfAny(GridPart grid, LocalView<const T> input, LocalView<T> output, Runs footprint) {
  const auto [z, y, x] = grid.thread();
  if (output.holds(z, y, x)) *output.at(z, y, x) = searchMedian(input, footprint, z, y, x);
}

constexpr int kWidth = 8;
constexpr int kRows = 8;

/// How a row of voxels sits in registers: as pairs of 16 bits for the integer types.
template <class T>
struct Packing {
  using Word = unsigned;
  static constexpr int kWords = kWidth / 2;

  __device__ static Word least(Word a, Word b, Word c) {
    return std::is_signed_v<T> ? __vimin3_s16x2(a, b, c) : __vimin3_u16x2(a, b, c);
  }
  __device__ static Word greatest(Word a, Word b, Word c) {
    return std::is_signed_v<T> ? __vimax3_s16x2(a, b, c) : __vimax3_u16x2(a, b, c);
  }
  __device__ static Word middle(Word a, Word b, Word c) {
    return a ^ b ^ c ^ least(a, b, c) ^ greatest(a, b, c);
  }
  /// The voxels one to the left of those in `word`, and one to the right.
  __device__ static Word shiftedFrom(Word before, Word word) { return __byte_perm(before, word, 0x5432); }
  __device__ static Word shiftedTo(Word word, Word after) { return __byte_perm(word, after, 0x5432); }
  __device__ static Word spread(T value) { return __byte_perm(value, 0, 0x1010); }

  __device__ static Vector<Word, kWords> pack(const Vector<T, kWidth>& row) {
    if constexpr (sizeof(T) == 2) {
      return std::bit_cast<Vector<Word, kWords>>(row);
    } else {
      const auto [left, right] = std::bit_cast<uint2>(row);
      return {__byte_perm(left, 0, 0x4140), __byte_perm(left, 0, 0x4342), __byte_perm(right, 0, 0x4140),
              __byte_perm(right, 0, 0x4342)};
    }
  }
  __device__ static Vector<T, kWidth> unpack(const Vector<Word, kWords>& words) {
    if constexpr (sizeof(T) == 2) {
      return std::bit_cast<Vector<T, kWidth>>(words);
    } else {
      const auto& [a, b, c, d] = words.lanes;
      return std::bit_cast<Vector<T, kWidth>>(uint2{__byte_perm(a, b, 0x6420), __byte_perm(c, d, 0x6420)});
    }
  }
};

template <>
struct Packing<float> {
  using Word = float;
  static constexpr int kWords = kWidth;

  __device__ static Word least(Word a, Word b, Word c) { return fminf(fminf(a, b), c); }
  __device__ static Word greatest(Word a, Word b, Word c) { return fmaxf(fmaxf(a, b), c); }
  __device__ static Word middle(Word a, Word b, Word c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }
  __device__ static Word shiftedFrom(Word before, Word) { return before; }
  __device__ static Word shiftedTo(Word, Word after) { return after; }
  __device__ static Word spread(float value) { return value; }
  __device__ static Vector<Word, kWords> pack(const Vector<float, kWidth>& row) { return row; }
  __device__ static Vector<float, kWidth> unpack(const Vector<Word, kWords>& words) { return words; }
};

template <class T>
__global__ void __launch_bounds__(128)
    median3x3(GridPart grid, LocalView<const T> input, LocalView<T> output, Runs footprint) {
  using P = Packing<T>;
  using Word = typename P::Word;
  const int z = grid.thread().z;
  const int first_y = grid.thread().y * kRows;
  const int x = grid.thread().x * kWidth;
  if (!output.holds(z, first_y, x)) return;

  const T* top = input.top(z, x);
  T* output_top = output.top(z, x);
  const int left = input.nearestX(x - 1) - x;
  const int right = input.nearestX(x + kWidth) - x;
  // Where the row ends within the vector, the lanes past its end take the last voxel, which is at `right`.
  Vector<T, kWidth> lane_mask;
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane) lane_mask.lanes[lane] = static_cast<T>(lane > right ? -1 : 0);
  const auto past_end = P::pack(lane_mask);

  Word low[3][P::kWords];
  Word middle[3][P::kWords];
  Word high[3][P::kWords];
  bool met_nan = false;
#pragma unroll
  for (int row = 0; row < kRows + 2; ++row) {
    const T* voxels = input.down(top, first_y + row - 1);
    const auto loaded = P::pack(loadVector<kWidth>(voxels));
    Word words[P::kWords + 2];
    words[0] = P::spread(voxels[left]);
    words[P::kWords + 1] = P::spread(voxels[right]);
#pragma unroll
    for (int i = 0; i < P::kWords; ++i) {
      if constexpr (std::is_same_v<T, float>) {
        words[i + 1] = past_end.lanes[i] != 0 ? words[P::kWords + 1] : loaded.lanes[i];
      } else {
        words[i + 1] = (words[P::kWords + 1] & past_end.lanes[i]) | (loaded.lanes[i] & ~past_end.lanes[i]);
      }
    }
    if constexpr (std::is_same_v<T, float>) {
#pragma unroll
      for (const float value : words) met_nan |= value != value;
    }

    Vector<Word, P::kWords> result;
#pragma unroll
    for (int i = 0; i < P::kWords; ++i) {
      const Word a = P::shiftedFrom(words[i], words[i + 1]);
      const Word b = words[i + 1];
      const Word c = P::shiftedTo(words[i + 1], words[i + 2]);
      low[row % 3][i] = P::least(a, b, c);
      middle[row % 3][i] = P::middle(a, b, c);
      high[row % 3][i] = P::greatest(a, b, c);
      if (row < 2) continue;
      result.lanes[i] = P::middle(P::greatest(low[0][i], low[1][i], low[2][i]),
                                  P::middle(middle[0][i], middle[1][i], middle[2][i]),
                                  P::least(high[0][i], high[1][i], high[2][i]));
    }
    if (const int y = first_y + row - 2; row >= 2 && y <= output.last.y)
      storeVector(output.down(output_top, y), P::unpack(result));
  }

  if (!met_nan) return;
#pragma unroll 1
  for (int voxel = 0; voxel < kRows * kWidth; ++voxel) {
    const int y = first_y + voxel / kWidth;
    if (const int column = x + voxel % kWidth; output.holds(z, y, column)) {
      *output.at(z, y, column) = searchMedian(input, footprint, z, y, column);
    }
  }
}

}  // namespace

void run(Queue& queue, const Median& kernel, const Launch& launch) {
  const Footprint& footprint = kernel.footprint;
  const bool is_3x3 = footprint.radius == Zyx<Index>{0, 1, 1} && footprint.isBox();
  queue.inBursts(launch.outputs[0], is_3x3 ? 20 : 60 * footprint.voxels(), launch.job,
                 [&](const Block& output) {
                   const Grid grid = is_3x3 ? Grid::covering(output.box.size(), {32, 4}, {1, kRows, kWidth})
                                            : Grid::covering(output.box.size(), {32, 4});
                   visitKernelType(output.type, [&]<class T>(T) {
                     launchKernel(queue.stream(), grid, is_3x3 ? median3x3<T> : medianOfAny<T>,
                                  LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                                  LocalView(queue.view<T>(output)),
                                  {queue.send(footprint.runs), static_cast<int>(footprint.runs.size())});
                   });
                 });
}

}  // namespace lamina::gpu
