#pragma once

#include "ops/trail.h"
#include "regions/region.h"

namespace lamina {
struct Node;
}

namespace lamina::regions {

/// Where the source's voxels have gone in the result of a step, so that a region stays on what it was drawn
/// around. It follows the steps that keep the axes apart: crop, flip, bin, resample, a half turn, and the
/// projection of z or time. After any other change of geometry, regions keep their coordinates.
class Placement {
 public:
  Placement() = default;
  explicit Placement(const Node& node);

  /// From the source to the result.
  Region place(Region region) const;
  Regions place(Regions regions) const;
  /// And back.
  Region unplace(Region region) const;

  bool operator==(const Placement&) const = default;

 private:
  Trail trail_;
};

}  // namespace lamina::regions
