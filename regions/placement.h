#pragma once

#include "regions/region.h"

namespace lamina {
struct Node;
}

namespace lamina::regions {

/// Where the source's voxels have gone in the result of a step, so that a region stays on what it was drawn
/// around. It follows crop, flip, bin and resample, and the projection of z or time. After any other change
/// of geometry, regions keep their coordinates.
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
  struct Stretch {
    double scale = 1;
    double offset = 0;

    double operator()(double place) const { return place * scale + offset; }
    bool operator==(const Stretch&) const = default;
  };
  /// t, z, y and x.
  using Stretches = std::array<Stretch, 4>;

  static Stretches stretchesOfStep(const Node& node);
  static Region stretched(Region region, const Stretches& stretches);

  Stretches stretches_{};
};

}  // namespace lamina::regions
