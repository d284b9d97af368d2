// The kernel's program runs on a row that stays in the first-level cache. Bound by loads, at one for each
// input row that joins and three for each spread.

#include "ops/kernels/extreme.h"

#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/kernels/project.h"

namespace lamina::cpu {
namespace {

/// The value that gives way to any other.
template <Fold kFold, class T>
constexpr T kYielding = std::is_floating_point_v<T> ? std::numeric_limits<T>::quiet_NaN()
                        : kFold == Fold::Max        ? std::numeric_limits<T>::lowest()
                                                    : std::numeric_limits<T>::max();

/// `to` may be `first`.
template <Fold kFold, class T>
void foldThree(const T* first, const T* second, const T* third, Index count, T* to) {
  vectorised([=] {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (Index i = 0; i < count; ++i)
      to[i] = extremeOf<kFold>(extremeOf<kFold>(first[i], second[i]), third[i]);
  });
}

template <class T>
void subtractRow(const T* from, const T* taken, Index count, T* to) {
  vectorised([=] {
    for (Index i = 0; i < count; ++i) {
      if constexpr (std::is_floating_point_v<T>) {
        to[i] = from[i] - taken[i];
      } else {
        to[i] = static_cast<T>(std::clamp<int>(from[i] - taken[i], std::numeric_limits<T>::lowest(),
                                               std::numeric_limits<T>::max()));
      }
    }
  });
}

template <Fold kFold, class T>
void filterExtremes(const Extreme& kernel, std::span<const Block> inputs, const Block& output,
                    const Box& tile) {
  const Block& input = inputs[0];
  const StackView<const T> voxels = input.hostView<const T>();
  // Loops run over whole vectors. What that adds at the ends never spreads as far as the tile.
  const Index margin = roundUp(kernel.radius.x, kColumnAlignment);
  const Index width = roundUp(tile.x.size(), kColumnAlignment) + 2 * margin;
  const Range held = tile.x.grown(margin).within(input.box.x);
  std::vector<T> buffers(2 * width + 3 * margin);
  T* row = buffers.data() + margin;
  T* spare = row + width + margin;

  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      std::fill_n(row, width, kYielding<kFold, T>);
      for (const auto& [dz, first_dy, last_dy, spread] : kernel.steps) {
        T* joined = row + (held.begin - tile.x.begin + margin);
        for (int dy = first_dy; dy <= last_dy; dy += 2) {
          foldThree<kFold>(joined, &voxels.nearest(z + dz, y + dy, held.begin),
                           &voxels.nearest(z + dz, y + std::min(dy + 1, last_dy), held.begin), held.size(),
                           joined);
        }
        if (spread == 0) continue;
        foldThree<kFold>(row, row - spread, row + spread, width, spare);
        std::swap(row, spare);
      }
      T* to = &output.hostView<T>().at(z, y, tile.x.begin);
      if (kernel.subtracted) {
        subtractRow(&inputs[1].hostView<const T>().at(z, y, tile.x.begin), row + margin, tile.x.size(), to);
      } else {
        std::copy_n(row + margin, tile.x.size(), to);
      }
    }
  }
}

}  // namespace

void run(const Extreme& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  visitKernelType(output.type, [&]<class T>(T) {
    const auto filter = kernel.greatest ? filterExtremes<Fold::Max, T> : filterExtremes<Fold::Min, T>;
    forEachTile(threads, launch.job, output.box, {1, 64, 2048},
                [&](const Box& tile) { filter(kernel, launch.inputs, output, tile); });
  });
}

}  // namespace lamina::cpu
