// A thread walks down z or y with a few columns, and keeps an unfinished sum in a register for each weight.
// So a voxel is loaded and converted once, and weights are constants of the launch. After y, the warp's
// threads swap their sums by shuffles and filter along x: there is no shared memory and no barrier. z is
// bound by bytes, and y and x by arithmetic, at one multiply-add per weight and about ten more instructions
// per voxel.
#include "gpu/kernels/convolve/short.h"
#include "gpu/kernels/convolve/walk.cuh"
#include "gpu/kernels/launch.cuh"

namespace lamina::gpu {
namespace {

constexpr int kColumns = 4;
constexpr int kThreadsAlongZ = 128;
using Sums = Vector<float, kColumns>;

/// Calls `emit(i, sums)` for i from 0 to count - 1, with the weighted sums of the kWidth voxels at `address`
/// around i.
template <int kWidth, int kRadius, class Address, class Emit>
__device__ __forceinline__ void walk(const PaddedWeights<kRadius>& weights, int count, const Address& address,
                                     const Emit& emit) {
  constexpr int kInFlight = 4;
  using In = std::remove_cvref_t<decltype(*address(0))>;
  // As whole words, so that nothing unpacks them, and waits for them, before their turn.
  constexpr int kBytes = kWidth * sizeof(In);
  using Word = std::conditional_t<kBytes == 2, std::uint16_t, unsigned>;
  const auto load = [&](int i) {
    return loadVector<kBytes / sizeof(Word)>(reinterpret_cast<const Word*>(address(i)));
  };
  decltype(load(0)) arriving[kInFlight];
#pragma unroll
  for (int i = 0; i < kInFlight; ++i) arriving[i] = load(i - kRadius);
  OpenSums<kRadius> open[kWidth];
#pragma unroll 1
  for (int first = -2 * kRadius; first < count; first += kInFlight) {
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      Vector<float, kWidth> sums;
#pragma unroll
      for (int column = 0; column < kWidth; ++column)
        sums.lanes[column] =
            open[column].take(weights, std::bit_cast<Vector<In, kWidth>>(arriving[i]).lanes[column]);
      arriving[i] = load(first + i + kRadius + kInFlight);
      if (first >= 0 && first + i < count) emit(first + i, sums);
    }
  }
}

/// Longer filters leave registers for fewer columns.
template <int kRadius>
constexpr int kColumnsAlongZ = kRadius <= kShortRadius ? kColumns : kColumns / 2;

template <int kRadius, class In>
__global__ void __launch_bounds__(kThreadsAlongZ)
    walkZ(GridPart grid, LocalView<const In> input, LocalView<float> output, PaddedWeights<kRadius> weights,
          int depth) {
  constexpr int kWidth = kColumnsAlongZ<kRadius>;
  const int z = grid.block().z * depth;
  const int y = grid.thread().y;
  const int x = grid.thread().x * kWidth;
  if (!output.holds(z, y, x)) return;
  walk<kWidth>(
      weights, min(depth, output.last.z + 1 - z), [&](int i) { return input.at(z + i, y, x); },
      [&](int i, const Vector<float, kWidth>& sums) { storeVector(output.at(z + i, y, x), sums); });
}

/// Gives the columns before `first` and after `last` the sums of those two. They count from the warp's first.
__device__ __forceinline__ void repeatEdges(Sums& sums, int first, int last) {
  const auto& [a, b, c, d] = sums.lanes;
  const int column = last - threadIdx.x * kColumns;
  const float left = __shfl_sync(~0U, a, first / kColumns);
  const float right = __shfl_sync(~0U,
                                  column == 0   ? a
                                  : column == 1 ? b
                                  : column == 2 ? c
                                                : d,
                                  last / kColumns);
#pragma unroll
  for (int i = 0; i < kColumns; ++i) {
    const int place = threadIdx.x * kColumns + i;
    sums.lanes[i] = place < first ? left : place > last ? right : sums.lanes[i];
  }
}

template <int kRadius>
__device__ __forceinline__ Sums filterAcrossWarp(const Sums& own, const PaddedWeights<kRadius>& weights) {
  Sums sums = {};
#pragma unroll
  for (int place = 0; place < kColumns + 2 * kRadius; ++place) {
    const int away = place / kColumns - kRadius / kColumns;
    const float held = own.lanes[place % kColumns];
    const float value = away == 0  ? held
                        : away < 0 ? __shfl_up_sync(~0U, held, -away)
                                   : __shfl_down_sync(~0U, held, away);
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      if (const int k = place - i; k >= 0 && k <= 2 * kRadius)
        sums.lanes[i] = fmaf(weights.values[k], value, sums.lanes[i]);
    }
  }
  return sums;
}

/// A block is one warp, so the compiler can see that its threads stay together.
template <int kRadius, class In, class Out>
__global__ void __launch_bounds__(32)
    walkY(GridPart grid, LocalView<const In> input, LocalView<Out> output, PaddedWeights<kRadius> down,
          PaddedWeights<kRadius> across, WarpRow warp, int height) {
  const int z = grid.block().z;
  const int y = grid.block().y * height;
  const int x = warp.x();
  const int warp_x = grid.block().x * warp.columns() - kRadius;
  const int first = max(input.first.x - warp_x, 0);
  const int last = min(input.last.x - warp_x, 32 * kColumns - 1);
  const bool at_edge = last - first < 32 * kColumns - 1;
  const bool writes = warp.writes() && x <= output.last.x;
  const In* top = input.top(z, input.nearestX(x) & -kColumns);
  Out* row = output.at(z, y, x);

  const auto address = [&](int i) { return input.down(top, y + i); };
  walk<kColumns>(down, min(height, output.last.y + 1 - y), address, [&](int, Sums sums) {
    if (at_edge) repeatEdges(sums, first, last);
    const auto [a, b, c, d] = filterAcrossWarp(sums, across).lanes;
    if (writes)
      storeVector(row, Vector<Out, kColumns>{narrow<Out>(a), narrow<Out>(b), narrow<Out>(c), narrow<Out>(d)});
    row += output.pitch_bytes / sizeof(Out);
  });
}

}  // namespace

bool tryShortFilterZ(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                     const Block& output) {
  if (!isWorthWalking(kernel.radius().z, output.box.z.size())) return false;
  return withPaddedRadius<4, 8, 16, 24, 32>(kernel.radius().z, kernel.radius().z, finite, [&](auto radius) {
    constexpr int kRadius = decltype(radius)::value;
    const int depth = walkLength(queue, output, kColumnsAlongZ<kRadius>, kRadius);
    const Grid grid =
        Grid::covering(output.box.size(), {kThreadsAlongZ}, {depth, 1, kColumnsAlongZ<kRadius>});
    visitKernelType(input.type, [&]<class In>(In) {
      launchKernel(queue.stream(), grid, walkZ<kRadius, In>,
                   LocalView(queue.view<const In>(input), output.box), LocalView(queue.view<float>(output)),
                   PaddedWeights<kRadius>(kernel.weights.z), depth);
    });
  });
}

bool tryShortFilterYx(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                      const Block& output) {
  return withPaddedRadius<4, 8, 16>(kernel.radius().y, kernel.radius().x, finite, [&](auto radius) {
    constexpr int kRadius = decltype(radius)::value;
    const int height = walkLength(queue, output, kColumns, kRadius);
    const WarpRow warp(kRadius, kColumns);
    visitTypePair(input, output, [&]<class In, class Out>(In, Out) {
      launchKernel(queue.stream(), warp.grid(output.box.size(), height, 1), walkY<kRadius, In, Out>,
                   LocalView(queue.view<const In>(input), output.box), LocalView(queue.view<Out>(output)),
                   PaddedWeights<kRadius>(kernel.weights.y), PaddedWeights<kRadius>(kernel.weights.x), warp,
                   height);
    });
  });
}

}  // namespace lamina::gpu
