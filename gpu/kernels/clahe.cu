// A block makes the table of one tile, from a histogram in shared memory. Where the values span more bins
// than fit there, it goes through them in chunks, twice: once to learn how much is cut off, and once for the
// entries. Shared atomics bound that, and the four scattered look-ups of each voxel bound the blending.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/clahe.h"

namespace lamina::gpu {
namespace {

constexpr int kTableLanes = 32;
constexpr int kTableWarps = 8;
constexpr int kTableThreads = kTableLanes * kTableWarps;
/// Each thread sums a run of bins. An odd length keeps the runs in different banks.
constexpr int kChunkBins = kTableThreads * 33;

struct BlockSums {
  /// Of the threads before this one.
  int before;
  int all;
};

__device__ int tableThread() {
  return threadIdx.y * kTableLanes + threadIdx.x;
}

/// The whole block calls this, and it is a barrier.
__device__ BlockSums sumOverBlock(int value) {
  __shared__ int of_warps[kTableWarps];
  int running = value;
#pragma unroll
  for (int step = 1; step < kTableLanes; step *= 2) {
    const int earlier = __shfl_up_sync(~0U, running, step);
    if (static_cast<int>(threadIdx.x) >= step) running += earlier;
  }
  if (threadIdx.x == kTableLanes - 1) of_warps[threadIdx.y] = running;
  __syncthreads();
  BlockSums sums{running - value, 0};
#pragma unroll
  for (unsigned warp = 0; warp < kTableWarps; ++warp) {
    if (warp < threadIdx.y) sums.before += of_warps[warp];
    sums.all += of_warps[warp];
  }
  __syncthreads();
  return sums;
}

/// Some slots of a table, with their counts in shared memory.
struct Chunk {
  int* counts;
  int first;
  int size;

  __device__ int runLength() const { return (size + kTableThreads - 1) / kTableThreads | 1; }
  __device__ int runBegin() const { return min(tableThread() * runLength(), size); }
  __device__ int runEnd() const { return min(runBegin() + runLength(), size); }

  __device__ BlockSums keptWithin(int limit) const {
    int kept = 0;
    for (int i = runBegin(); i < runEnd(); ++i) kept += min(counts[i], limit);
    return sumOverBlock(kept);
  }
};

/// Fills a chunk, and gives the number of voxels that count in the whole tile.
template <class T>
__device__ int countTile(const LocalView<const T>& input, const TileWindow& window, const GreyBins& bins,
                         Zyx<int> tile, const Chunk& chunk) {
  for (int i = tableThread(); i < chunk.size; i += kTableThreads) chunk.counts[i] = 0;
  __syncthreads();
  int voxels = 0;
  for (int x = threadIdx.x; x < window.x.tile_size; x += kTableLanes) {
    const T* top = input.top(tile.z, window.x.mirrored(tile.x * window.x.tile_size + x));
#pragma unroll 4
    for (int y = threadIdx.y; y < window.y.tile_size; y += kTableWarps) {
      const T value = *input.down(top, window.y.mirrored(tile.y * window.y.tile_size + y));
      if (!GreyBins::counts(value)) continue;
      ++voxels;
      const int slot = bins.slotOf(value) - chunk.first;
      if (slot >= 0 && slot < chunk.size) atomicAdd(&chunk.counts[slot], 1);
    }
  }
  return sumOverBlock(voxels).all;
}

/// The input's y and x are the stack's own.
template <class T>
__global__ void __launch_bounds__(kTableThreads)
    tabulateTiles(GridPart grid, LocalView<const T> input, LocalView<std::uint16_t> tables, TileWindow window,
                  double clip, const GreyBins* bins_of_slices) {
  __shared__ int counts[kChunkBins];
  const Zyx<int> tile{grid.block().z, static_cast<int>(window.rows.begin) + grid.block().y,
                      static_cast<int>(window.columns.begin) + grid.block().x};
  const GreyBins bins = bins_of_slices[tile.z];
  const auto chunkFrom = [&](int first) {
    return Chunk{counts, first, min(kChunkBins, bins.stored - first)};
  };

  int voxels = 0;
  int limit = 0;
  int kept = 0;
  for (int first = 0; first < bins.stored; first += kChunkBins) {
    voxels = countTile(input, window, bins, tile, chunkFrom(first));
    limit = ClippedHistogram::limitFor(clip, voxels, bins);
    kept += chunkFrom(first).keptWithin(limit).all;
  }

  const ClippedHistogram histogram(voxels, kept, bins);
  std::uint16_t* table = tables.at(tile.z, window.tableOf(tile.y, tile.x), 0);
  int kept_earlier = 0;
  for (int first = 0; first < bins.stored; first += kChunkBins) {
    const Chunk chunk = chunkFrom(first);
    if (bins.stored > kChunkBins) countTile(input, window, bins, tile, chunk);
    const BlockSums sums = chunk.keptWithin(limit);
    int running = kept_earlier + sums.before;
    for (int i = chunk.runBegin(); i < chunk.runEnd(); ++i) counts[i] = running += min(counts[i], limit);
    __syncthreads();
    // A thread reads here just the counts that it clears for the next chunk, so no barrier lies between.
    for (int i = tableThread(); i < chunk.size; i += kTableThreads) {
      table[first + i] = histogram.entry(bins.first + first + i, counts[i]);
    }
    kept_earlier += sums.all;
  }
}

constexpr int kBlendRows = 8;

/// All y and x are the stack's own. A thread takes a few rows of one column.
template <class T>
__global__ void equaliseTiles(GridPart grid, LocalView<const T> input, LocalView<const std::uint16_t> tables,
                              LocalView<T> output, TileWindow window, Range columns,
                              const GreyBins* bins_of_slices) {
  const int z = grid.thread().z;
  const int first_y = output.first.y + grid.thread().y * kBlendRows;
  const int x = columns.begin + grid.thread().x;
  if (x >= columns.end) return;
  const GreyBins bins = bins_of_slices[z];
  const TileAxis::Blend across = window.x.blendAt(x);
  const T* from = input.top(z, x);
  T* to = output.top(z, x);
  const std::uint16_t* first_table = tables.top(z, 0);
  const auto table = [&](int row, int column) {
    return tables.down(first_table, window.tableOf(row, column));
  };

  // All the loads come before the stores, which the compiler would not move them past.
  T results[kBlendRows];
#pragma unroll
  for (int i = 0; i < kBlendRows; ++i) {
    const int y = min(first_y + i, output.last.y);
    const TileAxis::Blend down = window.y.blendAt(y);
    const EqualiseTiles::Tables nearest = {table(down.first, across.first), table(down.first, across.second),
                                           table(down.second, across.first),
                                           table(down.second, across.second)};
    results[i] =
        narrow<T>(EqualiseTiles::apply(*input.down(from, y), bins, nearest, down.weight, across.weight));
  }
#pragma unroll
  for (int i = 0; i < kBlendRows; ++i) {
    if (first_y + i <= output.last.y) *output.down(to, first_y + i) = results[i];
  }
}

/// A view in which only z counts from the first slice of `output`.
template <class T>
LocalView<T> inStackPlaces(Queue& queue, const Block& block, const Block& output) {
  return LocalView<T>(queue.view<T>(block), Box{}.withZ(output.box.z));
}

}  // namespace

void run(Queue& queue, const TabulateTiles& kernel, const Launch& launch) {
  const Block& tables = launch.outputs[0];
  const Grid grid{{tables.box.z.size(), kernel.window.rows.size(), kernel.window.columns.size()},
                  {kTableLanes, kTableWarps}};
  visitKernelType(launch.inputs[0].type, [&]<class T>(T) {
    launchKernel(queue.stream(), grid, tabulateTiles<T>,
                 inStackPlaces<const T>(queue, launch.inputs[0], tables),
                 inStackPlaces<std::uint16_t>(queue, tables, tables), kernel.window, kernel.clip,
                 queue.send(kernel.bins));
  });
}

void run(Queue& queue, const EqualiseTiles& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  const Zyx<Index> size{output.box.z.size(), output.box.y.size(), kernel.columns.size()};
  visitKernelType(output.type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(size, {64, 4}, {1, kBlendRows, 1}), equaliseTiles<T>,
                 inStackPlaces<const T>(queue, launch.inputs[0], output),
                 inStackPlaces<const std::uint16_t>(queue, launch.inputs[1], output),
                 inStackPlaces<T>(queue, output, output), kernel.window, kernel.columns,
                 queue.send(kernel.bins));
  });
}

}  // namespace lamina::gpu
