#pragma once

#include <bit>
#include <cstdint>

#include "ops/kernels/footprint.h"

namespace lamina {

/// The mean of a footprint, in float. Edges repeat. NaN is skipped, and is the result only where nothing else
/// is left.
///
/// For k from the x radius down to 0, the rows of the runs of half width k join a row of column sums, and an
/// output takes the sums k to its left and k to its right. So the cost grows with the number of runs and not
/// of voxels, and since nothing is ever subtracted, an infinity spoils only the means that it is part of.
struct Mean {
  Footprint footprint{};

  /// A power of two that values are multiplied by, which keeps their sum finite and rounds nothing.
  float scale() const {
    return 1.0F / static_cast<float>(std::bit_ceil(static_cast<std::uint64_t>(footprint.voxels())));
  }
};

}  // namespace lamina
