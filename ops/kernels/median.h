#pragma once

#include <type_traits>
#include <vector>

#include "core/box.h"
#include "core/host_device.h"

namespace lamina {

/// The voxels around a centre that a filter reads, as runs along x. It is symmetric about the centre.
struct Footprint {
  /// The offsets from -half_width to half_width along x, at the offsets dz and dy.
  struct Run {
    int dz = 0;
    int dy = 0;
    int half_width = 0;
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
  Index voxels() const;
  bool isBox() const { return voxels() == (2 * radius.z + 1) * (2 * radius.y + 1) * (2 * radius.x + 1); }
};

/// The median of a footprint. Edges repeat. NaN is skipped, and is the result only where nothing else is
/// left.
struct Median {
  Footprint footprint{};
};

/// The median of an even count, from its middle two.
LAMINA_HD float meanOfMiddle(float lower, float upper) {
  return static_cast<float>((static_cast<double>(lower) + upper) / 2);
}

}  // namespace lamina
