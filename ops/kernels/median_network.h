#pragma once

#include <vector>

#include "ops/kernels/footprint.h"

namespace lamina {

/// A step of a sorting network: it reads two places, and writes the lesser and the greater value to two. It
/// may write where it has read.
struct Exchange {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::uint32_t lesser = 0;
  std::uint32_t greater = 0;
};

/// A selection network for the medians of a few voxels that lie one below the other, and so share most of
/// their footprints. Its places are numbered: first the taps, which are only read, and then the slots.
struct MedianNetwork {
  /// The offsets that it reads, from the topmost voxel.
  std::vector<Zyx<int>> taps{};
  Index slots = 0;
  std::vector<Exchange> exchanges{};
  /// Where the median of each voxel ends up.
  std::vector<std::uint32_t> medians{};
};

MedianNetwork buildMedianNetwork(const Footprint& footprint, int rows);

}  // namespace lamina
