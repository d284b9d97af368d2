// Rearranging is bound by bytes: a thread stores 16 of them where rows stay rows, and otherwise a block turns
// a square through shared memory, so that both sides are coalesced. The other kernels gather their neighbours
// through the first-level cache, which bounds them, and work positions out once for several voxels.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/block_mean.h"
#include "ops/kernels/interpolate.h"
#include "ops/kernels/rearrange.h"

namespace lamina::gpu {
namespace {

constexpr int kSquareSide = 64;
constexpr int kSquareThreadRows = 4;
constexpr int kResampleWidth = 4;
constexpr int kResampleRows = 4;
constexpr int kRotateRun = 8;

template <class T>
constexpr int kLanesIn16Bytes = 16 / sizeof(T);

/// The first voxel of a thread that takes `rows` by `columns` of `box`.
__device__ Zyx<Index> firstVoxel(GridPart grid, const Box& box, int rows, int columns) {
  const Zyx<int> thread = grid.thread();
  return {box.z.begin + thread.z, box.y.begin + Index{thread.y} * rows,
          box.x.begin + Index{thread.x} * columns};
}

__device__ bool isBeyond(const Box& box, const Zyx<Index>& voxel) {
  return voxel.z >= box.z.end || voxel.y >= box.y.end || voxel.x >= box.x.end;
}

__device__ Index atMostLast(Index index, Range range) {
  return index < range.end ? index : range.end - 1;
}

template <class T>
__global__ void gatherRows(GridPart grid, Rearrange kernel, StackView<const T> input, StackView<T> output) {
  constexpr int kWidth = kLanesIn16Bytes<T>;
  const Zyx<Index> voxel = firstVoxel(grid, kernel.part, 1, kWidth);
  if (isBeyond(kernel.part, voxel)) return;
  const T* row = inDeviceMemory(input.row(kernel.source.z.at(voxel), kernel.source.y.at(voxel)));
  const Index first = kernel.source.x.at(voxel) - input.box.x.begin;
  const Index step = kernel.source.x.step;
  Vector<T, kWidth> values;
  if (step == 1 && first % kWidth == 0) {
    values = loadVector<kWidth>(row + first);
  } else {
    // The lanes in the padding repeat the last column.
    const int last = static_cast<int>(kernel.part.x.end - 1 - voxel.x);
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane) values.lanes[lane] = row[first + step * min(lane, last)];
  }
  storeVector(&output.at(voxel.z, voxel.y, voxel.x), values);
}

template <class T>
__global__ void transposeSheets(GridPart grid, Rearrange kernel, StackView<const T> input,
                                StackView<T> output) {
  // With an odd number of words in a row, a column lies in all banks.
  __shared__ T square[kSquareSide][kSquareSide + (sizeof(T) < 4 ? 4 / sizeof(T) : 1)];
  const Range rows = kernel.sheetRows();
  const Range columns = kernel.part.x;
  const Index sheet = kernel.sheets().begin + grid.block().z;
  const Index top = rows.begin + Index{grid.block().y} * kSquareSide;
  const Index left = columns.begin + Index{grid.block().x} * kSquareSide;
  const int lane = threadIdx.x;

#pragma unroll 8
  for (int turn = 0; turn < kSquareSide / kSquareThreadRows; ++turn) {
    const int i = turn * kSquareThreadRows + threadIdx.y;
    const Zyx<Index> voxel =
        kernel.voxelOf(sheet, atMostLast(top + lane, rows), atMostLast(left + i, columns));
    square[i][lane] = *inDeviceMemory(
        &input.at(kernel.source.z.at(voxel), kernel.source.y.at(voxel), kernel.source.x.at(voxel)));
  }
  __syncthreads();
  if (left + lane >= columns.end) return;
#pragma unroll 4
  for (int i = threadIdx.y; i < kSquareSide && top + i < rows.end; i += kSquareThreadRows) {
    const Zyx<Index> voxel = kernel.voxelOf(sheet, top + i, left + lane);
    *inDeviceMemory(&output.at(voxel.z, voxel.y, voxel.x)) = square[lane][i];
  }
}

template <class T>
__global__ void averageBlocks(GridPart grid, BlockMean kernel, StackView<const T> input,
                              StackView<T> output) {
  const Zyx<Index> voxel = firstVoxel(grid, output.box, 1, 1);
  if (isBeyond(output.box, voxel)) return;
  const Zyx<Index> factor = kernel.factor;
  const int width = static_cast<int>(factor.x);
  BlockSum<T> block;
#pragma unroll 1
  for (Index z = voxel.z * factor.z; z < (voxel.z + 1) * factor.z; ++z) {
#pragma unroll 1
    for (Index y = voxel.y * factor.y; y < (voxel.y + 1) * factor.y; ++y) {
      const T* row = inDeviceMemory(&input.at(z, y, voxel.x * factor.x));
#pragma unroll 2
      for (int x = 0; x < width; ++x) block.add(row[x]);
    }
  }
  output.at(voxel.z, voxel.y, voxel.x) = block.mean(kernel.voxels());
}

template <class T>
__global__ void resampleRows(GridPart grid, Resample kernel, StackView<const T> input, StackView<T> output) {
  using Weight = BlendWeight<T>;
  const Zyx<Index> voxel = firstVoxel(grid, output.box, kResampleRows, kResampleWidth);
  if (isBeyond(output.box, voxel)) return;
  int lefts[kResampleWidth];
  int rights[kResampleWidth];
  Weight in_x[kResampleWidth];
#pragma unroll
  for (int lane = 0; lane < kResampleWidth; ++lane) {
    const Straddle x = kernel.axes.x.source(atMostLast(voxel.x + lane, output.box.x));
    lefts[lane] = static_cast<int>(x.lower - input.box.x.begin);
    rights[lane] = static_cast<int>(x.upper - input.box.x.begin);
    in_x[lane] = static_cast<Weight>(x.weight);
  }
  const Straddle z = kernel.axes.z.source(voxel.z);

#pragma unroll 1
  for (Index row = voxel.y; row < voxel.y + kResampleRows && row < output.box.y.end; ++row) {
    const Straddle y = kernel.axes.y.source(row);
    const T* a = inDeviceMemory(input.row(z.lower, y.lower));
    const T* b = inDeviceMemory(input.row(z.upper, y.lower));
    const T* c = inDeviceMemory(input.row(z.lower, y.upper));
    const T* d = inDeviceMemory(input.row(z.upper, y.upper));
    const auto column = [&](int x) {
      return blendSquare(a[x], b[x], c[x], d[x], static_cast<Weight>(z.weight),
                         static_cast<Weight>(y.weight));
    };
    Vector<T, kResampleWidth> values;
#pragma unroll
    for (int lane = 0; lane < kResampleWidth; ++lane) {
      values.lanes[lane] = fromBlended<T>(blend(column(lefts[lane]), column(rights[lane]), in_x[lane]));
    }
    storeVector(&output.at(voxel.z, row, voxel.x), values);
  }
}

/// A thread takes kRotateRun voxels along the axis, which are as far apart as its block is long.
template <class T>
__global__ void rotateLines(GridPart grid, Rotate kernel, StackView<const T> before,
                            StackView<const T> slices, StackView<T> output) {
  using Weight = BlendWeight<T>;
  const int axis = kernel.axis;
  const Zyx<int> block = grid.block();
  Zyx<Index> voxel{
      kernel.part.z.begin + Index{block.z} * (axis == 0 ? kRotateRun : 1),
      kernel.part.y.begin + Index{block.y} * blockDim.y * (axis == 1 ? kRotateRun : 1) + threadIdx.y,
      kernel.part.x.begin + Index{block.x} * blockDim.x * (axis == 2 ? kRotateRun : 1) + threadIdx.x};
  if (isBeyond(kernel.part, voxel)) return;
  const Rotate::Source source = kernel.source(voxel);
  if (!kernel.from.contains(source.slow.lower)) return;

  const LinePair<T> nearer(axis, voxel, source.slow.lower, source.fast, before, slices);
  const LinePair<T> farther(axis, voxel, source.slow.upper, source.fast, before, slices);
  const auto fast_weight = static_cast<Weight>(source.fast.weight);
  const auto slow_weight = static_cast<Weight>(source.slow.weight);
  const T fill = toSample<T>(kernel.fill);
  const int stride = axis == 0 ? 1 : axis == 1 ? blockDim.y : blockDim.x;
#pragma unroll 1
  for (int steps = 0; steps < kRotateRun * stride && !isBeyond(kernel.part, voxel); steps += stride) {
    T value = fill;
    if (!source.filled) {
      value = fromBlended<T>(blendSquare(*nearer.lower(steps), *nearer.upper(steps), *farther.lower(steps),
                                         *farther.upper(steps), fast_weight, slow_weight));
    }
    output.at(voxel.z, voxel.y, voxel.x) = value;
    voxel.z += axis == 0 ? stride : 0;
    voxel.y += axis == 1 ? stride : 0;
    voxel.x += axis == 2 ? stride : 0;
  }
}

}  // namespace

void run(Queue& queue, const Rearrange& kernel, const Launch& launch) {
  visitSize(launch.inputs[0].type, [&]<class T>(T) {
    const auto input = queue.view<const T>(launch.inputs[0]);
    const auto output = queue.view<T>(launch.outputs[0].withZ(kernel.part.z));
    if (kernel.transposes()) {
      const Grid grid =
          Grid::covering({kernel.sheets().size(), kernel.sheetRows().size(), kernel.part.x.size()},
                         {kSquareSide, kSquareThreadRows}, {1, kSquareSide / kSquareThreadRows, 1});
      launchKernel(queue.stream(), grid, transposeSheets<T>, kernel, input, output);
    } else {
      launchKernel(queue.stream(), Grid::covering(kernel.part.size(), {32, 8}, {1, 1, kLanesIn16Bytes<T>}),
                   gatherRows<T>, kernel, input, output);
    }
  });
}

void run(Queue& queue, const BlockMean& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  visitType(output.type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(output.box.size(), {64, 4}), averageBlocks<T>, kernel,
                 queue.view<const T>(launch.inputs[0]), queue.view<T>(output));
  });
}

void run(Queue& queue, const Resample& kernel, const Launch& launch) {
  const Block& output = launch.outputs[0];
  visitType(output.type, [&]<class T>(T) {
    launchKernel(queue.stream(),
                 Grid::covering(output.box.size(), {32, 4}, {1, kResampleRows, kResampleWidth}),
                 resampleRows<T>, kernel, queue.view<const T>(launch.inputs[0]), queue.view<T>(output));
  });
}

void run(Queue& queue, const Rotate& kernel, const Launch& launch) {
  Zyx<Index> per_thread{1, 1, 1};
  per_thread[kernel.axis] = kRotateRun;
  // A warp that is less long crosses fewer rows of the input, where those run aslant.
  const Grid grid =
      Grid::covering(kernel.part.size(), kernel.axis == 2 ? dim3(32, 8) : dim3(16, 16), per_thread);
  visitType(launch.outputs[0].type, [&]<class T>(T) {
    launchKernel(queue.stream(), grid, rotateLines<T>, kernel, queue.view<const T>(launch.inputs[0]),
                 queue.view<const T>(launch.inputs[1]), queue.view<T>(launch.outputs[0]));
  });
}

}  // namespace lamina::gpu
