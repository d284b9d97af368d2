#pragma once

#include <array>
#include <span>

#include "ops/kernels/keyed_sums.h"
#include "ops/summary.h"

namespace lamina {

/// From any type to a uint8 mask that is 255 for all but 0 and NaN.
struct NonZero {};

/// From uint32 labels to uint32 labels, also in place. A label that has no change stays.
struct Relabel {
  /// In order of `from`.
  std::span<const LabelChange> changes{};
};

/// The 27 voxels around and at a voxel are numbered in the order of memory. The 13 before the middle one
/// stand for all directions.
inline constexpr int kMiddleNeighbour = 13;

LAMINA_HD Zyx<Index> stepTo(int neighbour) {
  return {neighbour / 9 - 1, neighbour / 3 % 3 - 1, neighbour % 3 - 1};
}

/// Adds the sums of each object in some slices of uint32 labels to a list, by label. The input also has the
/// slice before them, if the stack does.
struct MeasureShapes {
  using Shape = Sums<11, 6>;
  /// Among the totals: the voxels; z, y, x; their squares; yx, zx, zy; and the weights of the directions in
  /// which a voxel has another label next to it.
  static constexpr int kVoxels = 0, kFirstMoments = 1, kSquares = 4, kProducts = 7, kBoundary = 10;
  /// Among the maxima: z, y, x; and the same with their bits inverted.
  static constexpr int kLast = 0, kFirst = 3;

  Range z{};
  std::array<std::uint32_t, kMiddleNeighbour> weights{};
  std::vector<Keyed<Shape>>* found = nullptr;
};

/// Adds the sums of a second input, of a kernel type and on the same box, within each object to a list. NaN
/// is left out.
///
/// So that floats can be summed exactly, they are kept apart by size. A key is label x kClasses + class, and
/// a value is an integer times 2 ^ exponentOf(class). Integers are all in class 0, as they are.
struct MeasureIntensities {
  using Intensity = Sums<4, 2>;
  static constexpr int kCount = 0, kSum = 1, kSquaresHigh = 2, kSquaresLow = 3;
  /// As orderedBits(), inverted for the least.
  static constexpr int kGreatest = 0, kLeast = 1;
  static constexpr int kClasses = 32;
  /// The bits of a square that go to kSquaresLow.
  static constexpr int kLowBits = 31;

  static constexpr int exponentOf(int size_class) { return 8 * size_class - 150; }

  /// As mergeByKey(), but a key keeps several entries where the totals of one could wrap.
  static void merge(std::vector<Keyed<Intensity>>& entries) {
    mergeByKey(entries, [](const Intensity& sums, const Intensity& more) {
      return sums.totals[kCount] + more.totals[kCount] <= std::uint64_t{kMostVoxelsInEntry};
    });
  }

  std::vector<Keyed<Intensity>>* found = nullptr;
};

}  // namespace lamina
