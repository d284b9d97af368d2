// Each thread keeps the state of a few columns in registers while it walks down z, with several slices in
// flight. Bound by bytes: the input is read once.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/project.h"

namespace lamina::gpu {
namespace {

constexpr int kExtremeWidth = 8;
constexpr int kMomentsWidth = 2;

/// Calls `fold` on the vector at (y, x) of each slice, in order.
template <int kWidth, class T, class Function>
__device__ void forEachSlice(const LocalView<const T>& input, int y, int x, const Function& fold) {
  constexpr int kInFlight = 8;
  for (int z = input.first.z; z <= input.last.z; z += kInFlight) {
    Vector<T, kWidth> values[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) values[i] = loadVector<kWidth>(input.at(z + i, y, x));
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (z + i <= input.last.z) fold(values[i]);
    }
  }
}

template <Fold kFold, class T>
__global__ void foldExtreme(GridPart grid, LocalView<const T> input, LocalView<T> state, bool first) {
  const int y = grid.thread().y;
  const int x = grid.thread().x * kExtremeWidth;
  if (!state.holds(0, y, x)) return;
  auto kept = loadVector<kExtremeWidth>(first ? input.at(input.first.z, y, x) : state.at(0, y, x));
  forEachSlice<kExtremeWidth>(input, y, x, [&](const Vector<T, kExtremeWidth>& values) {
#pragma unroll
    for (int lane = 0; lane < kExtremeWidth; ++lane)
      kept.lanes[lane] = extremeOf<kFold>(kept.lanes[lane], values.lanes[lane]);
  });
  storeVector(state.at(0, y, x), kept);
}

template <class Double>
__device__ Moments loadMoments(const LocalView<Double>& state, int y, int x) {
  const int z = state.first.z;
  return {*state.at(z, y, x), *state.at(z + 1, y, x), *state.at(z + 2, y, x), *state.at(z + 3, y, x)};
}

template <class T>
__global__ void foldMoments(GridPart grid, LocalView<const T> input, LocalView<double> state, bool first) {
  const int y = grid.thread().y;
  const int x = grid.thread().x * kMomentsWidth;
  if (!state.holds(0, y, x)) return;
  Moments moments[kMomentsWidth];
#pragma unroll
  for (int lane = 0; lane < kMomentsWidth; ++lane)
    moments[lane] = first ? Moments{} : loadMoments(state, y, x + lane);
  forEachSlice<kMomentsWidth>(input, y, x, [&](const Vector<T, kMomentsWidth>& values) {
#pragma unroll
    for (int lane = 0; lane < kMomentsWidth; ++lane)
      moments[lane].add(static_cast<double>(values.lanes[lane]));
  });
#pragma unroll
  for (int lane = 0; lane < kMomentsWidth; ++lane) {
    *state.at(0, y, x + lane) = moments[lane].count;
    *state.at(1, y, x + lane) = moments[lane].pivot;
    *state.at(2, y, x + lane) = moments[lane].sum;
    *state.at(3, y, x + lane) = moments[lane].squares;
  }
}

__global__ void finishMoments(GridPart grid, FinishProjection kernel, LocalView<const double> state,
                              LocalView<float> output) {
  const auto [z, y, x] = grid.thread();
  if (output.holds(z, y, x)) *output.at(z, y, x) = kernel.apply(loadMoments(state, y, x));
}

Grid overPlane(const Block& block, int width) {
  return Grid::covering(block.box.slice(0).size(), {64, 2}, {1, 1, width});
}

}  // namespace

void run(Queue& queue, const FoldProjection& kernel, const Launch& launch) {
  const Block& state = launch.outputs[0];
  visitType(launch.inputs[0].type, [&]<class T>(T) {
    const LocalView input(queue.view<const T>(launch.inputs[0]), state.box);
    if (kernel.fold == Fold::Moments) {
      launchKernel(queue.stream(), overPlane(state, kMomentsWidth), foldMoments<T>, input,
                   LocalView(queue.view<double>(state)), kernel.first);
    } else {
      launchKernel(queue.stream(), overPlane(state, kExtremeWidth),
                   kernel.fold == Fold::Max ? foldExtreme<Fold::Max, T> : foldExtreme<Fold::Min, T>, input,
                   LocalView(queue.view<T>(state)), kernel.first);
    }
  });
}

void run(Queue& queue, const FinishProjection& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  launchKernel(queue.stream(), overPlane(output, 1), finishMoments, kernel,
               LocalView(queue.view<const double>(launch.inputs[0]), output.box),
               LocalView(queue.view<float>(output)));
}

}  // namespace lamina::gpu
