#pragma once

#include "core/box.h"

namespace lamina::steps {

/// Cuts an axis into tiles, each with a window around it. Windows are as long at the ends of the axis as in
/// its middle, as far as their alignment lets them be.
class Tiling {
 public:
  Tiling() = default;
  /// Tiles of at least `tile` voxels, or one for the whole axis if that is 0. A window reaches at least
  /// `overlap` beyond its tile, where the axis does. Both begin at a multiple of `alignment`.
  Tiling(Index length, Index tile, Index overlap, Index alignment)
      : length_(length),
        tile_(roundUp(tile, alignment)),
        overlap_(roundUp(overlap, alignment)),
        alignment_(alignment) {
    if (tile == 0 || windowLength() == length) tile_ = length;
  }

  Index count() const { return divideUp(length_, tile_); }
  Index windowLength() const { return std::min(length_, tile_ + 2 * overlap_); }

  Range tile(Index number) const { return {number * tile_, std::min(length_, (number + 1) * tile_)}; }
  Range tileWith(Index voxel) const { return tile(voxel / tile_); }
  Range windowOf(Range tile) const {
    const Index begin =
        std::clamp<Index>(tile.begin - overlap_, 0, roundUp(length_ - windowLength(), alignment_));
    return {begin, std::min(length_, begin + windowLength())};
  }

 private:
  Index length_ = 1;
  Index tile_ = 1;
  Index overlap_ = 0;
  Index alignment_ = 1;
};

}  // namespace lamina::steps
