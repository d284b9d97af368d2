// A warp takes a tile of one slice through all the offsets, with no barrier and no shared memory. Each thread
// keeps a column of the tile in its registers, so the sums along z and y are its own, and those along x are
// shuffles. The padded input needs no bounds, and stays in the first-level cache. Loads and shuffles bound
// it: for a voxel and an offset, about three for each slice of the patch and one for each of its columns.
#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/vector.cuh"
#include "ops/kernels/non_local_means.h"

namespace lamina::gpu {
namespace {

constexpr int kPadRows = 8;

template <class T>
__global__ void padAsFloat(GridPart grid, LocalView<const T> input, LocalView<float> output) {
  const auto [z, rows, x] = grid.thread();
  if (!output.holds(z, rows * kPadRows, x)) return;
  const T* from = input.top(z, input.nearestX(x));
  float* to = output.top(z, x);
  T values[kPadRows];
#pragma unroll
  for (int i = 0; i < kPadRows; ++i) values[i] = *input.down(from, rows * kPadRows + i);
#pragma unroll
  for (int i = 0; i < kPadRows; ++i) {
    if (rows * kPadRows + i <= output.last.y) *output.down(to, rows * kPadRows + i) = values[i];
  }
}

constexpr int kPatchLanes = 32;
constexpr int kPatchWarps = 4;
constexpr int kSpread = NonLocalMeans::kSpread;
constexpr int kMeanRows = 8;
constexpr int kWeightRows = kMeanRows + 2 * kSpread;

/// The lanes beyond these only feed the sums of the others.
LAMINA_HD int columnsPerWarp(const NonLocalMeans& kernel) {
  return kPatchLanes - 2 * (kernel.patch.x + kSpread);
}

/// Replaces the first kCount values by their sums over the rectangles that have their top left corner there.
template <int kCount, int kSize>
__device__ __forceinline__ void sumRectangles(float (&values)[kSize], int radius_y, int radius_x) {
  float columns[kCount];
#pragma unroll
  for (int i = 0; i < kCount; ++i) columns[i] = values[i];
#pragma unroll
  for (int k = 1; k + kCount <= kSize; ++k) {
    if (k > 2 * radius_y) break;
#pragma unroll
    for (int i = 0; i < kCount; ++i) columns[i] += values[i + k];
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) values[i] = columns[i];
  for (int k = 1; k <= 2 * radius_x; ++k) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) values[i] += __shfl_down_sync(~0U, columns[i], k);
  }
}

/// One thread's part of a tile, for patches whose radius along y is kRadius at most.
template <int kRadius>
class PatchColumn {
 public:
  /// `at` is its first voxel, and `rows` of them are in the output. A thread beyond the output's last column
  /// has no voxels of its own.
  __device__ PatchColumn(const LocalView<const float>& input, const NonLocalMeans& kernel, Zyx<int> at,
                         int rows, int last_x)
      : input_(input),
        kernel_(kernel),
        at_{at.z, at.y, min(at.x, last_x)},
        rows_(rows),
        patch_x_(min(at.x - kernel.patch.x - kSpread, last_x + kernel.patch.x + kSpread)),
        pitch_(input.pitch_bytes / static_cast<int>(sizeof(float))) {
#pragma unroll
    for (int i = 0; i < kMeanRows; ++i) own_[i] = *input.at(at_.z, at_.y + i, at_.x);
  }

  /// The whole warp calls this. The shifted voxels are within the stack from `first_row` up to `end_row`.
  __device__ __forceinline__ void compareWith(Zyx<int> offset, int first_row, int end_row) {
    float values[kSquareRows] = {};
    addSquares(offset, values);
    sumRectangles<kWeightRows>(values, kernel_.patch.y, kernel_.patch.x);
    float weights[kWeightRows];
#pragma unroll
    for (int i = 0; i < kWeightRows; ++i) weights[i] = kernel_.weightOf(values[i]);
    sumRectangles<kMeanRows>(weights, kSpread, kSpread);

    const float* shifted = input_.at(at_.z + offset.z, at_.y + offset.y, at_.x + offset.x);
#pragma unroll
    for (int i = 0; i < kMeanRows; ++i) {
      if (i >= first_row && i < min(end_row, rows_)) means_[i].add(shifted[i * pitch_] - own_[i], weights[i]);
    }
  }

  template <class T>
  __device__ __forceinline__ void write(const LocalView<std::byte>& output) const {
    std::byte* top = output.top(at_.z, 0);
#pragma unroll
    for (int i = 0; i < kMeanRows; ++i) {
      if (i >= rows_) break;
      reinterpret_cast<T*>(output.down(top, at_.y + i))[at_.x] = narrow<T>(means_[i].around(own_[i]));
    }
  }

 private:
  static constexpr int kSquareRows = kWeightRows + 2 * kRadius;

  __device__ __forceinline__ void addSquares(Zyx<int> offset, float (&sums)[kSquareRows]) const {
    const int margin = kernel_.patch.y + kSpread;
    for (int z = at_.z - kernel_.patch.z; z <= at_.z + kernel_.patch.z; ++z) {
      const float* own = input_.at(z, at_.y - margin, patch_x_);
      const float* shifted = input_.at(z + offset.z, at_.y - margin + offset.y, patch_x_ + offset.x);
#pragma unroll
      for (int i = 0; i < kSquareRows; ++i) {
        const float difference = i < rows_ + 2 * margin ? shifted[i * pitch_] - own[i * pitch_] : 0;
        sums[i] += difference * difference;
      }
    }
  }

  const LocalView<const float>& input_;
  const NonLocalMeans& kernel_;
  Zyx<int> at_;
  int rows_;
  /// The column whose squares it takes, which is the first that its own voxels need.
  int patch_x_;
  int pitch_;
  float own_[kMeanRows];
  NonLocalMeans::Mean means_[kMeanRows];
};

/// `origin` is where the output begins in the stack.
template <int kRadius>
__global__ void __launch_bounds__(kPatchLanes* kPatchWarps, 4)
    nonLocalMeans(GridPart grid, LocalView<const float> input, LocalView<std::byte> output, SampleType type,
                  NonLocalMeans kernel, Zyx<Index> origin) {
  const int lane = threadIdx.x;
  const Zyx<int> at{grid.thread().z, grid.thread().y * kMeanRows,
                    grid.block().x * columnsPerWarp(kernel) + lane};
  if (at.y > output.last.y) return;
  PatchColumn<kRadius> column(input, kernel, at, min(kMeanRows, output.last.y + 1 - at.y), output.last.x);

  const int z = origin.z + at.z;
  const int y = origin.y + at.y;
  const int x = origin.x + at.x;
  for (int dz = max(-kernel.search.z, -z); dz <= min(kernel.search.z, kernel.size.z - 1 - z); ++dz) {
    for (int dy = -kernel.search.y; dy <= kernel.search.y; ++dy) {
      for (int dx = -kernel.search.x; dx <= kernel.search.x; ++dx) {
        if (dz == 0 && dy == 0 && dx == 0) continue;
        const bool inside = x + dx >= 0 && x + dx < kernel.size.x;
        column.compareWith({dz, dy, dx}, -(y + dy), inside ? kernel.size.y - (y + dy) : 0);
      }
    }
  }

  if (lane >= columnsPerWarp(kernel) || at.x > output.last.x) return;
  if (type == SampleType::UInt8) return column.template write<std::uint8_t>(output);
  if (type == SampleType::UInt16) return column.template write<std::uint16_t>(output);
  if (type == SampleType::Int16) return column.template write<std::int16_t>(output);
  column.template write<float>(output);
}

}  // namespace

void run(Queue& queue, const PadAsFloat& /*kernel*/, const Launch& launch) {
  const Block& output = launch.outputs[0];
  visitKernelType(launch.inputs[0].type, [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering(output.box.size(), {128, 2}, {1, kPadRows, 1}), padAsFloat<T>,
                 LocalView(queue.view<const T>(launch.inputs[0]), output.box),
                 LocalView(queue.view<float>(output)));
  });
}

void run(Queue& queue, const NonLocalMeans& kernel, const Launch& launch) {
  // The usual patches leave more registers, and so more warps, to hide their loads behind.
  constexpr int kUsualRadius = 2;
  const auto filter = kernel.patch.y <= kUsualRadius ? nonLocalMeans<kUsualRadius>
                                                     : nonLocalMeans<NonLocalMeans::kLargestPatchRadius>;
  const Index offsets = (2 * kernel.search.z + 1) * (2 * kernel.search.y + 1) * (2 * kernel.search.x + 1);
  const Index operations = 80 + 40 * kernel.patch.z + 20 * kernel.patch.x;
  queue.inBursts(launch.outputs[0], offsets * operations, launch.job, [&](const Block& part) {
    Grid grid = Grid::covering(part.box.size(), {1, kPatchWarps}, {1, kMeanRows, columnsPerWarp(kernel)});
    grid.threads.x = kPatchLanes;
    launchKernel(queue.stream(), grid, filter, LocalView(queue.view<const float>(launch.inputs[0]), part.box),
                 LocalView(queue.view<std::byte>(part)), part.type, kernel, part.box.origin());
  });
}

}  // namespace lamina::gpu
