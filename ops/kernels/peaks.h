#pragma once

#include "ops/kernels/keyed_sums.h"

// Kernels that read a float32 input as a landscape. Of two voxels of equal height, the earlier is the higher.
namespace lamina {

struct Summit {
  Zyx<Index> at{};
  float height = 0;
};

struct Basins {
  /// In the order of memory.
  std::vector<Summit> peaks{};
  Index voxels = 0;
};

/// Each foreground voxel of a second input, a uint8 mask, climbs through the foreground by the steepest of 26
/// ways. The uint32 output is the place of the peak that it comes to, from 1, or the exit by which it leaves
/// the slices `z`. All three have one box: those whole slices, and one more on each side where the stack
/// does.
struct FindBasins {
  /// A count, and a height as orderedBits().
  using Height = Sums<1, 1>;
  static constexpr std::uint32_t kFirstExit = 1U << 31;
  /// On each side.
  static constexpr Index kMostExits = kFirstExit / 2;

  Range z{};
  /// Between voxel centres. With 0 for z, each slice is by itself.
  Zyx<double> spacing{1, 1, 1};
  Basins* found = nullptr;

  /// `place` is the index of a voxel within the slice before, or the one after.
  static LAMINA_HD std::uint32_t exitTo(Index place, bool after) {
    return kFirstExit + 2 * place + (after ? 1 : 0);
  }
  static bool isExit(std::uint32_t label) { return label >= kFirstExit; }
  static bool exitsAfter(std::uint32_t exit) { return exit % 2 == 1; }
  static std::size_t placeOfExit(std::uint32_t exit) { return (exit - kFirstExit) / 2; }

  static std::vector<BlockShape> scratch(const Box& box) {
    std::vector<BlockShape> blocks = gatheringScratch<Height>(box);
    blocks.push_back({box, SampleType::UInt8});
    return blocks;
  }
};

/// Adds to a list the highest way between each two basins that touch, from some slices of a landscape and of
/// its uint32 labels. Both also have the slice before them, if the stack does.
struct FindPasses {
  Range z{};
  bool across_slices = true;
  /// Keyed by the lower label x 2^32 + the higher.
  std::vector<Keyed<FindBasins::Height>>* found = nullptr;
};

/// Lists the voxels of some slices that are below `level` and below their neighbours. The input has whole
/// slices, and one more on each side where the stack does.
struct FindPits {
  /// Keyed by 1 + the voxel's index in the volume. The maxima are its value, and how far from it the parabola
  /// through its neighbours has its vertex along z, y and x, as orderedBits().
  using Pit = Sums<1, 4>;

  Range z{};
  float level = 0;
  bool across_slices = true;
  std::vector<Keyed<Pit>>* found = nullptr;
};

/// The voxel of a volume with the rows and columns of `box` that has this key.
inline Zyx<Index> voxelOfKey(std::uint64_t key, const Box& box) {
  const auto index = static_cast<Index>(key - 1);
  return {index / box.x.end / box.y.end, index / box.x.end % box.y.end, index % box.x.end};
}

LAMINA_HD std::uint64_t keyOfVoxel(Index z, Index y, Index x, const Box& box) {
  return (z * box.y.end + y) * box.x.end + x + 1;
}

}  // namespace lamina
