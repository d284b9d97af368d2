#pragma once

#include "ops/kernels/objects.h"
#include "ops/segmentation/voxel_size.h"

namespace lamina::steps {

/// An object's size and form, in a stack's units.
struct Form {
  double volume = 0;
  double diameter = 0;
  /// Of the ellipsoid with the same second moments, longest first. A flat stack has no middle one.
  std::array<double, 3> axes{};
  double surface = 0;
  double sphericity = 0;
};

/// Turns the sums of an object into lengths, for one size of voxel, in as many dimensions as the stack has.
class Geometry {
 public:
  explicit Geometry(VoxelSize voxel);

  const VoxelSize& voxel() const { return voxel_; }
  /// For MeasureShapes.
  const std::array<std::uint32_t, kMiddleNeighbour>& weights() const { return weights_; }
  /// The axes and the surface are NaN for an object so large that their sums may have wrapped.
  Form formOf(const MeasureShapes::Shape& sums) const;

 private:
  VoxelSize voxel_;
  double voxel_volume_ = 1;
  std::array<std::uint32_t, kMiddleNeighbour> weights_{};
  double surface_per_weight_ = 0;
  double most_weight_per_voxel_ = 0;
};

}  // namespace lamina::steps
