// Rows are copied whole where they stay rows. Otherwise small squares are transposed within the first-level
// cache, so that both sides move whole cache lines. Memory bounds both.

#include "ops/kernels/rearrange.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/kernels/any_type.h"

namespace lamina::cpu {
namespace {

constexpr Index kSquareSide = 32;
template <class T>
using SampleSquare = std::array<T, kSquareSide * kSquareSide>;

template <class T>
void copyEvery(Index step, const T* from, Index count, T* to) {
  if (step == 1) {
    std::copy_n(from, count, to);
  } else if (step == -1) {
    vectorised([=] {
      for (Index i = 0; i < count; ++i) to[i] = from[-i];
    });
  } else {
    for (Index i = 0; i < count; ++i) to[i] = from[i * step];
  }
}

/// Copies the `count` input voxels of a row that begin with the source of `voxel`.
template <class T>
void readRow(const Rearrange& kernel, const Block& input, const Zyx<Index>& voxel, Index count, T* to) {
  const auto& [z, y, x] = kernel.source;
  copyEvery(x.step, &input.hostView<const T>().at(z.at(voxel), y.at(voxel), x.at(voxel)), count, to);
}

/// Interleaving the halves turns the bits of each index by one place, and five turns swap row and column.
/// Gives the buffer that holds the result.
template <class T>
const T* transposeSquare(T* square, T* spare) {
  constexpr Index kHalf = kSquareSide * kSquareSide / 2;
  for (Index turned = 1; turned < kSquareSide; turned *= 2) {
    vectorised([from = square, to = spare] {
      for (Index i = 0; i < kHalf; ++i) {
        to[2 * i] = from[i];
        to[2 * i + 1] = from[kHalf + i];
      }
    });
    std::swap(square, spare);
  }
  return square;
}

/// The axes of `tile` are the sheets, their rows and the columns.
template <class T>
void transposeTile(const Rearrange& kernel, const Block& input, const Block& output, const Box& tile) {
  alignas(kCacheLineBytes) SampleSquare<T> square{};
  alignas(kCacheLineBytes) SampleSquare<T> spare{};
  for (Index sheet = tile.z.begin; sheet < tile.z.end; ++sheet) {
    for (Index left = tile.x.begin; left < tile.x.end; left += kSquareSide) {
      const Index columns = std::min(kSquareSide, tile.x.end - left);
      for (Index top = tile.y.begin; top < tile.y.end; top += kSquareSide) {
        const Index rows = std::min(kSquareSide, tile.y.end - top);
        for (Index i = 0; i < columns; ++i) {
          readRow(kernel, input, kernel.voxelOf(sheet, top, left + i), rows, &square[i * kSquareSide]);
        }
        const T* turned = transposeSquare(square.data(), spare.data());
        for (Index i = 0; i < rows; ++i) {
          const auto [z, y, x] = kernel.voxelOf(sheet, top + i, left);
          std::copy_n(turned + i * kSquareSide, columns, &output.hostView<T>().at(z, y, x));
        }
      }
    }
  }
}

template <class T>
void copyTile(const Rearrange& kernel, const Block& input, const Block& output, const Box& tile) {
  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      readRow(kernel, input, {z, y, tile.x.begin}, tile.x.size(),
              &output.hostView<T>().at(z, y, tile.x.begin));
    }
  }
}

}  // namespace

void run(const Rearrange& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kTileVoxels = Index{1} << 16;
  constexpr Zyx<Index> kTransposedTile{4, 128, 128};
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const auto move = visitSize(
      input.type, [&]<class T>(T) { return kernel.transposes() ? &transposeTile<T> : &copyTile<T>; });
  const Box box =
      kernel.transposes() ? Box{0, 0, kernel.sheets(), kernel.sheetRows(), kernel.part.x} : kernel.part;
  forEachTile(threads, launch.job, box, kernel.transposes() ? kTransposedTile : tileOfAbout(kTileVoxels, box),
              [&](const Box& tile) { move(kernel, input, output, tile); });
}

}  // namespace lamina::cpu
