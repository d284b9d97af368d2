#pragma once

#include "ops/kernels/keyed_sums.h"

// Kernels that read a float32 input as a landscape. Of two voxels of equal height, the earlier is the higher.
namespace lamina {

struct Summit {
  Zyx<Index> at{};
  float height = 0;
};

/// The highest way from one basin into another.
struct Pass {
  /// Places among the peaks.
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  float height = 0;
};

struct Basins {
  /// In the order of memory.
  std::vector<Summit> peaks{};
  std::vector<Pass> passes{};
  Index voxels = 0;
};

/// Each foreground voxel of a second input, a uint8 mask, climbs through the foreground by the steepest of 26
/// ways. The uint32 output is the place of the peak that it comes to, from 1. All three are one whole volume.
struct FindBasins {
  /// A count, and a height as orderedBits().
  using Height = Sums<1, 1>;

  /// Between voxel centres. With 0 for z, each slice is by itself.
  Zyx<double> spacing{1, 1, 1};
  Basins* found = nullptr;

  static std::vector<BlockShape> scratch(const Box& box) {
    std::vector<BlockShape> blocks = gatheringScratch<Height>(box);
    blocks.push_back({box, SampleType::UInt8});
    return blocks;
  }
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
