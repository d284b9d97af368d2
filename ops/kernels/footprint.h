#pragma once

#include <vector>

#include "core/box.h"

namespace lamina {

/// The voxels around a centre that a filter reads, as runs along x. It is symmetric about the centre.
struct Footprint {
  /// The offsets from -half_width to half_width along x, at the offsets dz and dy.
  struct Run {
    int dz = 0;
    int dy = 0;
    int half_width = 0;

    bool operator==(const Run&) const = default;
  };

  Zyx<Index> radius{};
  /// Ordered by dz, then dy.
  std::vector<Run> runs{};

  static Footprint box(const Zyx<Index>& radius);
  /// ImageJ's: the disk of its rank filters if the z radius is 0 and the others are equal, and otherwise the
  /// ellipsoid of its 3D filters.
  static Footprint ball(const Zyx<double>& radius);
  /// Without the axes along which a stack of this size has one voxel.
  Footprint flattenedFor(const Zyx<Index>& size) const;
  /// The runs from the widest to the narrowest.
  std::vector<Run> widestFirst() const;
  Index voxels() const;
  bool isBox() const { return voxels() == (2 * radius.z + 1) * (2 * radius.y + 1) * (2 * radius.x + 1); }
};

}  // namespace lamina
