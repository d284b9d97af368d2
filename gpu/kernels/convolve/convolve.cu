// Filters of any length; short.cu and band.cu have faster kernels for radii up to 32.
//
// Along every axis a thread slides a window of eight values through its registers and sums eight outputs, on
// four lines at once, so one load feeds 32 multiply-adds at any radius. y and x are fused: a block filters a
// tile down its columns into shared memory, transposed, and the same routine then runs along x. z goes first,
// in a kernel of its own. y and x are bound by arithmetic, at one multiply-add per weight and about 15 more
// instructions per voxel; z by bytes.
#include "gpu/kernels/convolve/short.h"
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/slab_pool.h"

namespace lamina::gpu {
namespace {

/// A thread sums kRun outputs along the axis, on each of kLines lines.
constexpr int kRun = 8;
constexpr int kLines = 4;
using Lines = Vector<float, kLines>;

struct Weights {
  /// Padded to a multiple of kRun.
  const float* values;
  int count;

  __device__ int radius() const { return count / 2; }
};

/// `load(i)` gives the lines at place i, counted from the first that the first output reaches.
template <class Load>
__device__ __forceinline__ void slide(const Weights& weights, const Load& load, Lines (&sums)[kRun]) {
  Lines window[kRun];
  const auto enter = [&](int slot, const auto& values) {
#pragma unroll
    for (int line = 0; line < kLines; ++line) window[slot].lanes[line] = values.lanes[line];
  };
  // After kRun weights the window is back where it began, so its registers are never moved.
  const auto take = [&](int first, int count) {
    const auto factors = loadVector<kRun>(weights.values + first);
    decltype(load(0)) arriving[kRun];
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      if (k < count) arriving[k] = load(first + k + kRun - 1);
    }
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      if (k >= count) break;
      enter((k + kRun - 1) % kRun, arriving[k]);
#pragma unroll
      for (int i = 0; i < kRun; ++i) {
#pragma unroll
        for (int line = 0; line < kLines; ++line) {
          sums[i].lanes[line] =
              fmaf(factors.lanes[k], window[(i + k) % kRun].lanes[line], sums[i].lanes[line]);
        }
      }
    }
  };

#pragma unroll
  for (int i = 0; i < kRun; ++i) sums[i] = {};
#pragma unroll
  for (int i = 0; i < kRun - 1; ++i) enter(i, load(i));
  int first = 0;
#pragma unroll 1
  for (; first + kRun <= weights.count; first += kRun) take(first, kRun);
  take(first, weights.count % kRun);
}

/// Stores the sums of a slide along x, whose lines are the rows from y on.
template <class Out>
__device__ __forceinline__ void storeRows(const LocalView<Out>& output, int z, int y, int x,
                                          const Lines (&sums)[kRun]) {
  Out* top = output.top(z, x);
#pragma unroll
  for (int line = 0; line < kLines; ++line) {
    Vector<Out, kRun> row;
#pragma unroll
    for (int i = 0; i < kRun; ++i) row.lanes[i] = narrow<Out>(sums[i].lanes[line]);
    if (y + line <= output.last.y) storeVector(output.down(top, y + line), row);
  }
}

constexpr int kTileWidth = 192;
constexpr int kTileHeight = 32;
/// More than the tile has columns, for its margins.
constexpr int kTileThreads = 256;
/// A column of the tile is this many Lines. The odd one spreads columns over the banks.
constexpr int kColumnPitch = kTileHeight / kLines + 1;
/// With more, the tile would not fit the 64 KiB of shared memory that every card has.
constexpr int kLargestTileRadius = 128;

template <class In, class Out>
__global__ void __launch_bounds__(kTileThreads, 2)
    convolveTile(GridPart grid, LocalView<const In> input, LocalView<Out> output, Weights down,
                 Weights across) {
  constexpr int kRunsDown = kTileHeight / kRun;
  extern __shared__ Lines columns[];
  const int z = grid.block().z;
  const int tile_y = grid.block().y * kTileHeight;
  const int tile_x = grid.block().x * kTileWidth;
  const int first_x = max(input.first.x, (tile_x - across.radius()) & -kLines);
  const int last_x = min(input.last.x, min(tile_x + kTileWidth - 1, output.last.x) + across.radius());
  Lines sums[kRun];

  // In a column, slot s holds the upper half of run s and slot s + kRunsDown its lower half. With that order,
  // neither these stores nor the loads below meet in a bank.
  const int run = threadIdx.x % kRunsDown;
  if (const int y = tile_y + run * kRun; y <= output.last.y) {
#pragma unroll 1
    for (int x = first_x + threadIdx.x / kRunsDown * kLines; x <= last_x;
         x += kTileThreads / kRunsDown * kLines) {
      const In* top = input.top(z, x);
      slide(
          down, [&](int i) { return loadVector<kLines>(input.down(top, y - down.radius() + i)); }, sums);
#pragma unroll
      for (int line = 0; line < kLines; ++line) {
        Lines* slot = &columns[(x - first_x + line) * kColumnPitch + run];
        slot[0] = {sums[0].lanes[line], sums[1].lanes[line], sums[2].lanes[line], sums[3].lanes[line]};
        slot[kRunsDown] = {sums[4].lanes[line], sums[5].lanes[line], sums[6].lanes[line],
                           sums[7].lanes[line]};
      }
    }
  }
  __syncthreads();

  const int slot = threadIdx.x % (2 * kRunsDown);
  const int y = tile_y + run * kRun + slot / kRunsDown * kLines;
  const int x = tile_x + threadIdx.x / (2 * kRunsDown) * kRun;
  if (threadIdx.x >= kTileWidth || !output.holds(z, y, x)) return;
  const int start = x - across.radius() - first_x;
  slide(
      across, [&](int i) { return columns[min(max(start + i, 0), last_x - first_x) * kColumnPitch + slot]; },
      sums);
  storeRows(output, z, y, x, sums);
}

/// Along z (axis 0) or y (axis 1) alone.
template <int kAxis, class In>
__global__ void __launch_bounds__(256, 2)
    convolveDown(GridPart grid, LocalView<const In> input, LocalView<float> output, Weights weights) {
  const int z = grid.thread().z * (kAxis == 0 ? kRun : 1);
  const int y = grid.thread().y * (kAxis == 1 ? kRun : 1);
  const int x = grid.thread().x * kLines;
  if (!output.holds(z, y, x)) return;
  const auto along = [&](const auto& view, int offset) {
    return kAxis == 0 ? view.at(z + offset, y, x) : view.at(z, y + offset, x);
  };
  Lines sums[kRun];
  slide(
      weights, [&](int i) { return loadVector<kLines>(along(input, i - weights.radius())); }, sums);
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    if ((kAxis == 0 ? z : y) + i <= output.last[kAxis]) storeVector(along(output, i), sums[i]);
  }
}

/// Along x alone, straight from device memory, for radii that no tile holds.
template <class Out>
__global__ void convolveAcross(GridPart grid, LocalView<const float> input, LocalView<Out> output,
                               Weights weights) {
  const int z = grid.thread().z;
  const int y = grid.thread().y * kLines;
  const int x = grid.thread().x * kRun;
  if (!output.holds(z, y, x)) return;
  const auto load = [&](int i) {
    const float* top = input.top(z, input.nearestX(x - weights.radius() + i));
    return Lines{*input.down(top, y), *input.down(top, y + 1), *input.down(top, y + 2),
                 *input.down(top, y + 3)};
  };
  Lines sums[kRun];
  slide(weights, load, sums);
  storeRows(output, z, y, x, sums);
}

Weights sendWeights(Queue& queue, std::vector<float> weights) {
  const int count = weights.size();
  weights.resize(roundUp(count + 1, kRun));
  return {queue.send(weights), count};
}

template <int kAxis>
void filterDown(Queue& queue, const std::vector<float>& weights, const Block& input, const Block& output,
                const Job& job) {
  queue.inBursts(output, 2 * std::ssize(weights), job, [&](const Block& part) {
    // Runs that follow each other share most of their input, so they share a block and its cache.
    const unsigned deep = kAxis == 0 && part.box.z.size() > 2 * kRun ? 4 : 1;
    const Zyx<Index> per_thread{kAxis == 0 ? kRun : 1, kAxis == 1 ? kRun : 1, kLines};
    visitKernelType(input.type, [&]<class In>(In) {
      launchKernel(queue.stream(), Grid::covering(part.box.size(), {64, 4 / deep, deep}, per_thread),
                   convolveDown<kAxis, In>, LocalView(queue.view<const In>(input), part.box),
                   LocalView(queue.view<float>(part)), sendWeights(queue, weights));
    });
  });
}

void filterTiles(Queue& queue, const Convolve& kernel, const Block& input, const Block& output) {
  Grid grid = Grid::covering(output.box.size(), 1, {1, kTileHeight, kTileWidth});
  grid.threads = kTileThreads;
  grid.shared_bytes = (kTileWidth + 2 * roundUp(kernel.radius().x, kLines)) * kColumnPitch * sizeof(Lines);
  visitTypePair(input, output, [&]<class In, class Out>(In, Out) {
    launchKernel(queue.stream(), grid, convolveTile<In, Out>,
                 LocalView(queue.view<const In>(input), output.box), LocalView(queue.view<Out>(output)),
                 sendWeights(queue, kernel.weights.y), sendWeights(queue, kernel.weights.x));
  });
}

void filterAcross(Queue& queue, const std::vector<float>& weights, const Block& input, const Block& output) {
  visitKernelType(output.type, [&]<class Out>(Out) {
    launchKernel(queue.stream(), Grid::covering(output.box.size(), {32, 4}, {1, kLines, kRun}),
                 convolveAcross<Out>, LocalView(queue.view<const float>(input), output.box),
                 LocalView(queue.view<Out>(output)), sendWeights(queue, weights));
  });
}

}  // namespace

void run(Queue& queue, const Convolve& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  Block input = launch.inputs[0];
  const Zyx<Index> radius = kernel.radius();
  Box reach = output.box;
  reach.y = reach.y.grown(radius.y).within(input.box.y);
  reach.x =
      Range{reach.x.begin - roundUp(radius.x, kColumnAlignment), reach.x.end + radius.x}.within(input.box.x);
  const bool finite = !isFloat(input.type);

  if (kernel.weights.z != std::vector<float>{1}) {
    const Block along_z = launch.pool.allocate({reach, SampleType::Float32});
    if (!tryShortFilterZ(queue, kernel, input, finite, along_z))
      filterDown<0>(queue, kernel.weights.z, input, along_z, launch.job);
    input = along_z;
  }
  if (radius.x <= kLargestTileRadius) {
    queue.inBursts(output, 4 * (radius.y + radius.x) + 16, launch.job, [&](const Block& part) {
      if (!tryShortFilterYx(queue, kernel, input, finite, part) &&
          !tryBandFilterYx(queue, kernel, input, finite, part))
        filterTiles(queue, kernel, input, part);
    });
    return;
  }
  reach.y = output.box.y;
  const Block along_y = launch.pool.allocate({reach, SampleType::Float32});
  filterDown<1>(queue, kernel.weights.y, input, along_y, launch.job);
  queue.inBursts(output, 16 * radius.x, launch.job,
                 [&](const Block& part) { filterAcross(queue, kernel.weights.x, along_y, part); });
}

}  // namespace lamina::gpu
