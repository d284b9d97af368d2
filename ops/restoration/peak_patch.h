#pragma once

#include "core/plane_view.h"

namespace lamina::steps {

/// The voxels around the highest one of a smooth function, which is in their middle.
class PeakPatch {
 public:
  static constexpr int kReach = 6;
  static constexpr int kWidth = 2 * kReach + 1;

  /// To be filled with float32 values.
  PlaneView plane(Index z);
  /// How far from the middle, along the axes that are `free`, the polynomial through the voxels is highest.
  Zyx<double> summit(const Zyx<bool>& free) const;

 private:
  using Line = std::array<double, kWidth>;

  /// The polynomial's values along the line through `place`.
  Line lineThrough(const Zyx<double>& place, int axis) const;

  std::array<float, std::size_t{kWidth} * kWidth * kWidth> values_{};
};

}  // namespace lamina::steps
