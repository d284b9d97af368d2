// Medians of larger footprints, found bit by bit from the top. A block turns a tile into bit planes, so that
// one word holds a bit of 32 voxels of a row. A thread keeps masks of the voxels that can still be its
// median, counts those whose next bit is 0, and keeps the side that the median is on. NaN is simply never in
// a mask. Bits that are equal all over a tile are skipped. Bound by counting, at one count per mask and bit.
#include <map>

#include "gpu/kernels/keys.cuh"
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/median/methods.h"
#include "ops/kernels/median.h"

namespace lamina::gpu {
namespace {

constexpr int kPlaneThreads = 256;
/// The masks of one thread. With more than this, several threads share a voxel.
constexpr int kMostMasks = 20;

/// Up to 32 voxels of a footprint that are in one line, counted from the left end of the footprint's box.
struct Piece {
  /// The cell that they begin in, from that of the box's corner.
  int cell = 0;
  unsigned voxels = 0;
};

/// A tile is 32 columns wide. A line is one of its rows in all slices, column by column, so that even a
/// narrow footprint fills its words. It is made of cells of 32 voxels, each with a word for every bit of the
/// keys and one for the voxels that are not NaN. That count is odd, which spreads cells over the banks.
struct PlaneLayout {
  Zyx<int> radius;
  int rows;
  int cells_across;
  /// A power of two. Thread i of them has the pieces from i x `masks` on.
  int threads_per_voxel;
  int masks;

  LAMINA_HD int depth() const { return 2 * radius.z + 1; }
  LAMINA_HD int lines() const { return rows + 2 * radius.y; }
  Index cells() const { return Index{lines()} * cells_across; }
};

template <class T>
constexpr int kBits = 8 * sizeof(T);

/// Gives the bits in which the keys that this warp has seen differ from `reference`.
template <class T>
__device__ unsigned slicePlanes(const LocalView<const T>& input, const PlaneLayout& layout,
                                const Zyx<int>& corner, unsigned reference, unsigned* planes) {
  const int lane = threadIdx.x % 32;
  unsigned differing = 0;
  for (int across = 0; across < layout.cells_across; ++across) {
    const int place = 32 * across + lane;
    const int column = min(place / layout.depth() - layout.radius.x, 31 + layout.radius.x);
    const T* top =
        input.top(corner.z + place % layout.depth() - layout.radius.z, input.nearestX(corner.x + column));
    for (int line = threadIdx.x / 32; line < layout.lines(); line += kPlaneThreads / 32) {
      const T value = *input.down(top, corner.y + line - layout.radius.y);
      // Five rounds of swapping blocks transpose the 32 x 32 bits that the warp holds.
      unsigned word = keyOf(value);
      differing |= word ^ reference;
#pragma unroll
      for (unsigned step = 16, low = 0xFFFF; step > 0; step /= 2, low ^= low << step) {
        const unsigned other = __shfl_xor_sync(~0U, word, step);
        word = lane & step ? (word & ~low) | (other >> step & low) : (word & low) | (other << step & ~low);
      }
      const unsigned numbers = __ballot_sync(~0U, value == value);
      unsigned* cell = planes + (line * layout.cells_across + across) * (kBits<T> + 1);
      if (lane < kBits<T>) cell[lane] = word;
      if (lane == 0) cell[kBits<T>] = numbers;
    }
  }
  return differing;
}

template <class T, int kMasks>
__global__ void __launch_bounds__(kPlaneThreads)
    medianByBitPlanes(GridPart grid, LocalView<const T> input, LocalView<T> output, PlaneLayout layout,
                      const Piece* pieces) {
  constexpr int kCellWords = kBits<T> + 1;
  extern __shared__ unsigned planes[];
  __shared__ unsigned differing;
  const Zyx<int> corner{grid.block().z, grid.block().y * layout.rows, grid.block().x * 32};
  const unsigned reference = keyOf(*input.at(corner.z, corner.y, corner.x));
  if (threadIdx.x == 0) differing = 0;
  __syncthreads();
  atomicOr(&differing, slicePlanes(input, layout, corner, reference, planes));
  __syncthreads();

  const int part = threadIdx.x % layout.threads_per_voxel;
  const auto overParts = [&](int count) {
    for (int step = layout.threads_per_voxel / 2; step > 0; step /= 2)
      count += __shfl_xor_sync(~0U, count, step);
    return count;
  };
  int offsets[kMasks];
#pragma unroll
  for (int i = 0; i < kMasks; ++i) offsets[i] = pieces[part * kMasks + i].cell * kCellWords;

  // Whole warps go round together, since a row of the tile is a multiple of 32 threads.
  const int voxels = 32 * min(layout.rows, output.last.y + 1 - corner.y);
  for (int voxel = threadIdx.x / layout.threads_per_voxel; voxel < voxels;
       voxel += kPlaneThreads / layout.threads_per_voxel) {
    const int place = voxel % 32 * layout.depth();
    const unsigned* first = planes + (voxel / 32 * layout.cells_across + place / 32) * kCellWords;
    const auto plane = [&](int i, int bit) {
      return __funnelshift_r(first[offsets[i] + bit], first[offsets[i] + bit + kCellWords], place);
    };
    // Gives the lower or the upper of the middle values, and counts the values.
    const auto middle = [&](bool upper, int& count) {
      unsigned masks[kMasks];
      count = 0;
#pragma unroll
      for (int i = 0; i < kMasks; ++i) {
        masks[i] = pieces[part * kMasks + i].voxels & (std::is_same_v<T, float> ? plane(i, kBits<T>) : ~0U);
        count += __popc(masks[i]);
      }
      count = overParts(count);
      int rank = (upper ? count : count - 1) / 2;
      unsigned key = reference & ~differing;
#pragma unroll 1
      for (unsigned left = differing; left != 0;) {
        const int bit = 31 - __clz(left);
        left ^= 1U << bit;
        unsigned ones[kMasks];
        int zeros = 0;
#pragma unroll
        for (int i = 0; i < kMasks; ++i) {
          ones[i] = plane(i, bit);
          zeros += __popc(masks[i] & ~ones[i]);
        }
        zeros = overParts(zeros);
        const bool is_one = rank >= zeros;
        if (is_one) rank -= zeros;
        key |= unsigned{is_one} << bit;
#pragma unroll
        for (int i = 0; i < kMasks; ++i) masks[i] &= is_one ? ones[i] : ~ones[i];
      }
      return valueOfKey<T>(key);
    };

    int count = 0;
    T median = middle(false, count);
    if constexpr (std::is_same_v<T, float>) {
      if (__any_sync(~0U, count % 2 == 0)) median = meanOfMiddle(median, middle(true, count));
      if (count == 0) median = NAN;
    }
    const int x = corner.x + voxel % 32;
    if (part == 0 && x <= output.last.x) *output.at(corner.z, corner.y + voxel / 32, x) = median;
  }
}

std::vector<Piece> piecesOf(const Footprint& footprint, const PlaneLayout& layout) {
  const auto [radius_z, radius_y, radius_x] = layout.radius;
  std::map<int, unsigned> cells;
  for (const auto& [dz, dy, half_width] : footprint.runs) {
    for (int column = radius_x - half_width; column <= radius_x + half_width; ++column) {
      const int place = column * layout.depth() + dz + radius_z;
      cells[(dy + radius_y) * layout.cells_across + place / 32] |= 1U << place % 32;
    }
  }
  std::vector<Piece> pieces;
  for (const auto& [cell, voxels] : cells) pieces.push_back({cell, voxels});
  return pieces;
}

}  // namespace

bool tryMedianBitPlanes(Queue& queue, const Footprint& footprint, const Launch& launch) {
  const auto [radius_z, radius_y, radius_x] = footprint.radius;
  const Index cell_bytes = (8 * sampleBytes(launch.outputs[0].type) + 1) * sizeof(unsigned);
  PlaneLayout layout{{static_cast<int>(radius_z), static_cast<int>(radius_y), static_cast<int>(radius_x)},
                     64};
  if (footprint.voxels() > 32 * 32 * kMostMasks) return false;
  layout.cells_across = 31 * layout.depth() / 32 + divideUp((2 * radius_x + 1) * layout.depth(), 32) + 1;
  // A lower tile does more work on its margins, but lets more blocks share a multiprocessor.
  while (layout.rows > 8 && layout.cells() * cell_bytes > queue.limits().shared_bytes / 4) layout.rows /= 2;
  std::vector<Piece> pieces = piecesOf(footprint, layout);
  const Index shared_bytes = layout.cells() * cell_bytes;
  if (std::ssize(pieces) > 32 * kMostMasks || shared_bytes + 16 > queue.limits().shared_bytes) return false;

  layout.threads_per_voxel = std::bit_ceil<unsigned>(divideUp(pieces.size(), kMostMasks));
  layout.masks = std::max<Index>(8, roundUp(divideUp(pieces.size(), layout.threads_per_voxel), 4));
  pieces.resize(layout.threads_per_voxel * layout.masks);
  queue.inBursts(launch.outputs[0], 2 * cell_bytes * pieces.size(), launch.job, [&](const Block& output) {
    Grid grid = Grid::covering(output.box.size(), 1, {1, layout.rows, 32});
    grid.threads = kPlaneThreads;
    grid.shared_bytes = shared_bytes;
    visitKernelType(output.type, [&]<class T>(T) {
      const auto kernel = layout.masks == 8    ? medianByBitPlanes<T, 8>
                          : layout.masks == 12 ? medianByBitPlanes<T, 12>
                          : layout.masks == 16 ? medianByBitPlanes<T, 16>
                                               : medianByBitPlanes<T, kMostMasks>;
      launchKernel(queue.stream(), grid, kernel, LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                   LocalView(queue.view<T>(output)), layout, queue.send(pieces));
    });
  });
  return true;
}

}  // namespace lamina::gpu
