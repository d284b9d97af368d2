// The ball is symmetric, and only the least of four mirrored voxels can touch it. So a warp folds two rows
// into a line in shared memory, and each thread folds that again about its four voxels, through two windows
// that slide apart in its registers. That leaves three operations for four points of the ball, which bound
// the rolling, and needs only a line of shared memory at any radius. Shrinking and subtracting take 8 x 8
// voxels to a thread, and bytes bound them.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/rolling_ball.h"

namespace lamina::gpu {
namespace {

/// The side of a thread's square of full-size voxels. Every factor divides it.
constexpr int kSquare = 8;
using SquareRow = Vector<float, kSquare>;

/// The means along x of a row's voxels from x on. Those beyond the input are NaN, which is skipped.
template <class T>
__device__ __forceinline__ SquareRow meansAcross(const LocalView<const T>& input, const T* top, int y, int x,
                                                 float sign) {
  const T* row = input.down(top, y);
  const auto stored = loadVector<kSquare>(row);
  float values[kSquare + 2];
  values[0] = row[input.nearestX(x - 1) - x];
  values[kSquare + 1] = row[input.nearestX(x + kSquare) - x];
#pragma unroll
  for (int i = 0; i < kSquare; ++i)
    values[i + 1] = x + i <= input.last.x ? stored.lanes[i] : values[kSquare + 1];
  SquareRow means;
#pragma unroll
  for (int i = 0; i < kSquare; ++i) {
    const float mean = sign * ShrinkSmoothed::meanOfThree(values[i], values[i + 1], values[i + 2]);
    means.lanes[i] = x + i <= input.last.x ? mean : NAN;
  }
  return means;
}

/// Stores the least of each `factor` values.
__device__ __forceinline__ void storeLeast(float* first, const SquareRow& row, int factor) {
  if (factor == 1) return storeVector(first, row);
  const auto& ones = row.lanes;
  const Vector<float, 4> twos{fminf(ones[0], ones[1]), fminf(ones[2], ones[3]), fminf(ones[4], ones[5]),
                              fminf(ones[6], ones[7])};
  if (factor == 2) return storeVector(first, twos);
  const Vector<float, 2> fours{fminf(twos.lanes[0], twos.lanes[1]), fminf(twos.lanes[2], twos.lanes[3])};
  if (factor == 4) return storeVector(first, fours);
  *first = fminf(fours.lanes[0], fours.lanes[1]);
}

/// The input's coordinates count from the first voxel of the output's first square.
template <class T>
__global__ void shrinkSmoothed(GridPart grid, LocalView<const T> input, LocalView<float> output,
                               ShrinkSmoothed kernel) {
  const int z = grid.thread().z;
  const int x = grid.thread().x * kSquare;
  const int per_square = kSquare / kernel.factor;
  const int first_row = grid.thread().y * per_square;
  const int column = grid.thread().x * per_square;
  if (!output.holds(z, first_row, column)) return;

  const T* top = input.top(z, x);
  int y = grid.thread().y * kSquare;
  SquareRow above = meansAcross(input, top, y - 1, x, kernel.sign);
  SquareRow own = meansAcross(input, top, y, x, kernel.sign);
  for (int row = first_row; row < first_row + per_square && row <= output.last.y; ++row) {
    SquareRow least;
#pragma unroll
    for (float& value : least.lanes) value = FLT_MAX;
#pragma unroll 2
    for (; y < (row + 1) * kernel.factor && y <= input.last.y; ++y) {
      const SquareRow below = meansAcross(input, top, y + 1, x, kernel.sign);
#pragma unroll
      for (int i = 0; i < kSquare; ++i) {
        least.lanes[i] =
            fminf(least.lanes[i], ShrinkSmoothed::meanOfThree(above.lanes[i], own.lanes[i], below.lanes[i]));
      }
      above = own;
      own = below;
    }
    storeLeast(output.at(z, row, column), least, kernel.factor);
  }
}

constexpr int kQuad = 4;
using Quad = Vector<float, kQuad>;
constexpr int kRollLanes = 32;
constexpr int kRollWarps = 8;

constexpr int quadsFor(int reach) {
  return reach / kQuad + 1;
}

/// The lesser of two rows at the four columns from x on, and infinity where the input has no voxel.
__device__ __forceinline__ Quad foldRows(const LocalView<const float>& input, const float* top, int above,
                                         int below, int x) {
  Quad folded{HUGE_VALF, HUGE_VALF, HUGE_VALF, HUGE_VALF};
  if (x < input.first.x || x > input.last.x) return folded;
  const Quad first = loadVector<kQuad>(input.down(top, above) + (x - input.first.x));
  const Quad second = loadVector<kQuad>(input.down(top, below) + (x - input.first.x));
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    if (x + i <= input.last.x) folded.lanes[i] = fminf(first.lanes[i], second.lanes[i]);
  }
  return folded;
}

/// `centre` is the thread's own place in a folded line, which goes on for `quads` to each side.
__device__ __forceinline__ void rollAlongLine(const Quad* centre, const float* heights, int quads,
                                              Quad& greatest) {
  Quad inner_left = *centre;
  Quad inner_right = inner_left;
#pragma unroll 2
  for (int quad = 0; quad < quads; ++quad) {
    const Quad outer_left = centre[-quad - 1];
    const Quad outer_right = centre[quad + 1];
    const Quad ball = loadVector<kQuad>(heights + quad * kQuad);
#pragma unroll
    for (int k = 0; k < kQuad; ++k) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        const float left = (i < k ? outer_left : inner_left).lanes[(i - k + kQuad) % kQuad];
        const float right = (i + k < kQuad ? inner_right : outer_right).lanes[(i + k) % kQuad];
        greatest.lanes[i] = fmaxf(greatest.lanes[i], ball.lanes[k] - fminf(left, right));
      }
    }
    inner_left = outer_left;
    inner_right = outer_right;
  }
}

/// A warp takes part of one row. The rows of `heights` are padded to whole quads with minus infinity.
__global__ void __launch_bounds__(kRollLanes* kRollWarps)
    rollBall(GridPart grid, LocalView<const float> input, LocalView<float> output, const float* heights,
             int reach) {
  __shared__ Quad lines[kRollWarps][kRollLanes + 2 * quadsFor(RollBall::kLargestReach)];
  const auto [z, y, own_quad] = grid.thread();
  if (y > output.last.y) return;
  const int lane = threadIdx.x;
  const int quads = quadsFor(reach);
  Quad* line = lines[threadIdx.y];
  const float* top = input.top(z, input.first.x);
  const auto held = [&](int row) { return row >= input.first.y && row <= input.last.y; };

  Quad greatest{-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
  for (int dy = 0; dy <= reach; ++dy) {
    const int above = held(y - dy) ? y - dy : y + dy;
    const int below = held(y + dy) ? y + dy : y - dy;
    if (!held(above)) continue;
    for (int slot = lane; slot < kRollLanes + 2 * quads; slot += kRollLanes) {
      line[slot] = foldRows(input, top, above, below, (own_quad - lane - quads + slot) * kQuad);
    }
    __syncwarp();
    rollAlongLine(line + quads + lane, heights + dy * quads * kQuad, quads, greatest);
    __syncwarp();
  }
  if (own_quad * kQuad <= output.last.x) storeVector(output.at(z, y, own_quad * kQuad), greatest);
}

std::vector<float> paddedHeights(const RollBall& ball) {
  const int side = ball.reach + 1;
  const int pitch = quadsFor(ball.reach) * kQuad;
  std::vector<float> heights(side * pitch, -HUGE_VALF);
  for (int dy = 0; dy < side; ++dy) std::copy_n(&ball.heights[dy * side], side, &heights[dy * pitch]);
  return heights;
}

/// The background's y and x are its own, and `origin` is where the output begins in the stack.
template <class T>
__global__ void subtractShrunken(GridPart grid, LocalView<const T> input, LocalView<const float> background,
                                 LocalView<T> output, SubtractShrunken kernel, Zyx<Index> origin) {
  const int z = grid.thread().z;
  const int first_y = grid.thread().y * kSquare;
  const int x = grid.thread().x * kSquare;
  if (!output.holds(z, first_y, x)) return;

  ShrunkenAxis::Taps across[kSquare];
#pragma unroll
  for (int i = 0; i < kSquare; ++i) across[i] = kernel.x.tapsAt(origin.x + min(x + i, output.last.x));
  const float* top = background.top(z, background.first.x);
  const auto enlarge = [&](int y) {
    const float* row = background.down(top, y);
    SquareRow values;
#pragma unroll
    for (int i = 0; i < kSquare; ++i) {
      values.lanes[i] = ShrunkenAxis::between(row[across[i].first - background.first.x],
                                              row[across[i].second - background.first.x], across[i].weight);
    }
    return values;
  };

  ShrunkenAxis::Taps held{-1, -1};
  SquareRow upper{};
  SquareRow lower{};
#pragma unroll 1
  for (int y = first_y; y < first_y + kSquare && y <= output.last.y; ++y) {
    Vector<T, kSquare> voxels = loadVector<kSquare>(input.at(z, y, x));
    const ShrunkenAxis::Taps down = kernel.y.tapsAt(origin.y + y);
    if (down.first != held.first) {
      upper = down.first == held.second ? lower : enlarge(down.first);
      lower = down.second == down.first ? upper : enlarge(down.second);
      held = down;
    }
#pragma unroll
    for (int i = 0; i < kSquare; ++i) {
      voxels.lanes[i] =
          kernel.apply(voxels.lanes[i], ShrunkenAxis::between(upper.lanes[i], lower.lanes[i], down.weight));
    }
    storeVector(output.at(z, y, x), voxels);
  }
}

}  // namespace

void run(Queue& queue, const ShrinkSmoothed& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  Box enlarged = output.box;
  enlarged.y = {output.box.y.begin * kernel.factor, output.box.y.end * kernel.factor};
  enlarged.x = {output.box.x.begin * kernel.factor, output.box.x.end * kernel.factor};
  visitKernelType(launch.inputs[0].type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(enlarged.size(), {32, 4}, {1, kSquare, kSquare}),
                 shrinkSmoothed<T>, LocalView(queue.view<const T>(launch.inputs[0]), enlarged),
                 LocalView(queue.view<float>(output)), kernel);
  });
}

void run(Queue& queue, const RollBall& kernel, const Launch& launch) {
  const std::vector<float> heights = paddedHeights(kernel);
  queue.inBursts(launch.outputs[0], 6 * std::ssize(heights), launch.job, [&](const Block& part) {
    launchKernel(queue.stream(), Grid::covering(part.box.size(), {kRollLanes, kRollWarps}, {1, 1, kQuad}),
                 rollBall, LocalView(queue.view<const float>(launch.inputs[0]), part.box),
                 LocalView(queue.view<float>(part)), queue.send(heights), kernel.reach);
  });
}

void run(Queue& queue, const SubtractShrunken& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  visitKernelType(output.type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(output.box.size(), {32, 4}, {1, kSquare, kSquare}),
                 subtractShrunken<T>, LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                 LocalView(queue.view<const float>(launch.inputs[1]), Box{}.withZ(output.box.z)),
                 LocalView(queue.view<T>(output)), kernel, output.box.origin());
  });
}

}  // namespace lamina::gpu
