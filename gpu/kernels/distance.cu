// A thread takes a line across the rows, so a warp reads and writes neighbouring voxels.
//
// Most distances are short. So a pass first searches outwards from eight voxels at a time, until nothing
// further away can be nearer. That is bound by bytes up to distances of about 16 voxels, and from there by
// arithmetic, at three instructions for each voxel of reach. Lines on which it would take longer than the
// envelope of ops/methods/distance.h are left to that, which is bound by latency and divergence. Both give
// the same floats.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/distance.h"

namespace lamina::gpu {
namespace {

struct LineAlongY {
  static constexpr int kAxis = 1;

  std::byte* top;
  unsigned pitch_bytes;

  __device__ LineAlongY(const LocalView<float>& view, int z, int x)
      : top(reinterpret_cast<std::byte*>(view.top(z, x))), pitch_bytes(view.pitch_bytes) {}
  __device__ float& operator()(int y) const {
    return *inDeviceMemory(
        reinterpret_cast<float*>(top + std::uint64_t{pitch_bytes} * static_cast<unsigned>(y)));
  }
};

struct LineAlongZ {
  static constexpr int kAxis = 0;

  std::byte* const* table;
  Index offset_bytes;

  __device__ LineAlongZ(const LocalView<float>& view, int y, int x)
      : table(view.table), offset_bytes(Index{y} * view.pitch_bytes + Index{x} * 4) {}
  __device__ float& operator()(int z) const {
    return *inDeviceMemory(
        reinterpret_cast<float*>(inDeviceMemory(table)[static_cast<unsigned>(z)] + offset_bytes));
  }
};

constexpr int kSearchGroup = 8;
constexpr int kSearchWarps = 8;
// Turing keeps only 1,024 threads resident.
#if __CUDA_ARCH__ == 750
constexpr int kSearchBlocks = 4;
#else
constexpr int kSearchBlocks = 5;
#endif
constexpr int kFurthestSearch = 128;
/// At the start of an output's line, where the search has given up.
constexpr float kUnsolved = -1;

/// Floats that are not negative are in the order of their bits, and Hopper compares three integers at once.
__device__ float lowestOf(float a, float b, float c) {
  return __uint_as_float(__vimin3_u32(__float_as_uint(a), __float_as_uint(b), __float_as_uint(c)));
}

__device__ float highestOf(const float (&squares)[kSearchGroup]) {
  unsigned highest = 0;
#pragma unroll
  for (const float square : squares) highest = max(highest, __float_as_uint(square));
  return __uint_as_float(highest);
}

/// Finds the squares of the voxels from `first` on, unless they are too far. Beyond the ends of the line its
/// last voxels repeat, which only offers them again from further away.
template <class Line>
__device__ bool searchAround(const Line& line, int first, int last_of_line, float weight,
                             float (&squares)[kSearchGroup]) {
  constexpr int kLast = kSearchGroup - 1;
  float own[kSearchGroup];
#pragma unroll
  for (int i = 0; i < kSearchGroup; ++i) squares[i] = own[i] = line(min(first + i, last_of_line));
  if (highestOf(squares) == 0) return true;
#pragma unroll
  for (int i = 0; i < kSearchGroup; ++i) {
#pragma unroll
    for (int j = 0; j < kSearchGroup; ++j) {
      if (j != i) squares[i] = fminf(squares[i], fmaf(weight, (i - j) * (i - j), own[j]));
    }
  }

#pragma unroll 1
  for (int gap = 1; first - gap >= 0 || first + kLast + gap <= last_of_line; gap += kSearchGroup) {
    const auto nearest = static_cast<float>(gap);
    if (weight * (nearest * nearest) >= highestOf(squares)) break;
    if (gap > kFurthestSearch) return false;
#pragma unroll
    for (int j = 0; j < kSearchGroup; ++j) {
      const float before = line(max(first - gap - j, 0));
      const float after = line(min(first + kLast + gap + j, last_of_line));
      const auto away = [&](int i) { return (nearest + (i + j)) * (nearest + (i + j)); };
#pragma unroll
      for (int i = 0; i < kSearchGroup; ++i)
        squares[i] =
            lowestOf(squares[i], fmaf(weight, away(i), before), fmaf(weight, away(kLast - i), after));
    }
  }
  return true;
}

/// A block's warps go along the same 32 lines together, and so find each other's voxels in the cache.
template <class Line>
__global__ void __launch_bounds__(32 * kSearchWarps, kSearchBlocks)
    searchLines(GridPart grid, LocalView<float> input, LocalView<float> output, float weight, double unit) {
  const int x = output.nearestX(grid.thread().x);
  const Line from(input, grid.block().y, x);
  const Line to(output, grid.block().y, x);
  const int last = output.last[Line::kAxis];
  bool solved = true;
#pragma unroll 1
  for (int first = threadIdx.y * kSearchGroup; first <= last && solved;
       first += kSearchWarps * kSearchGroup) {
    float squares[kSearchGroup];
    solved = __all_sync(~0U, searchAround(from, first, last, weight, squares));
    if (unit != 0 && highestOf(squares) != 0) {
#pragma unroll
      for (float& square : squares) square = square == 0 ? 0 : methods::finished(square, unit);
    }
#pragma unroll
    for (int i = 0; i < kSearchGroup; ++i) {
      if (first + i <= last) to(first + i) = squares[i];
    }
  }
  if (!__syncthreads_and(solved) && threadIdx.y == 0) to(0) = kUnsolved;
}

template <class Line>
__global__ void __launch_bounds__(kTaskThreads)
    envelopLines(GridPart grid, LocalView<float> input, LocalView<float> output, float weight, double unit) {
  const auto [_, across, x] = grid.thread();
  if (across > output.last[1 - Line::kAxis] || x > output.last.x) return;
  const Line to(output, across, x);
  if (to(0) == kUnsolved)
    methods::spreadAlong(Line(input, across, x), to, output.last[Line::kAxis] + 1, weight, unit);
}

/// One pass, between two blocks with one box.
template <class Line>
void spreadAlongLines(Queue& queue, const Job& job, const Block& input, const Block& output, float weight,
                      double unit) {
  job.throwIfStopped();
  const LocalView from(queue.view<float>(input));
  const LocalView to(queue.view<float>(output));
  const Zyx<Index> lines{1, output.box.size()[1 - Line::kAxis], output.box.x.size()};
  launchKernel(queue.stream(), {{1, lines.y, divideUp(lines.x, 32)}, {32, kSearchWarps}}, searchLines<Line>,
               from, to, weight, unit);
  launchKernel(queue.stream(), Grid::covering(lines, threadsFor(output.box)), envelopLines<Line>, from, to,
               weight, unit);
}

}  // namespace

void run(Queue& queue, const DistanceTransform& kernel, const Launch& launch) {
  const methods::Metric metric(kernel.spacing);
  const bool has_depth = !kernel.unfinished && launch.outputs[0].box.z.size() > 1 && metric.weights.z > 0;
  // Each pass goes from one block to the other, and the last ends in the output.
  const Block& one = launch.outputs[has_depth ? 0 : 1];
  const Block& other = launch.outputs[has_depth ? 1 : 0];
  Executor executor(queue, launch);
  methods::squareDistancesAlongX(executor, launch.inputs[0], one, metric.weights.x);
  spreadAlongLines<LineAlongY>(queue, launch.job, one, other, metric.weights.y,
                               has_depth || kernel.unfinished ? 0 : metric.unit);
  if (has_depth) spreadAlongLines<LineAlongZ>(queue, launch.job, other, one, metric.weights.z, metric.unit);
}

void run(Queue& queue, const FinishDistances& kernel, const Launch& launch) {
  const methods::Metric metric(kernel.spacing);
  spreadAlongLines<LineAlongZ>(queue, launch.job, launch.inputs[0], launch.outputs[0], metric.weights.z,
                               metric.unit);
}

}  // namespace lamina::gpu
