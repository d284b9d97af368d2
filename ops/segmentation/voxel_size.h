#pragma once

#include <string>
#include <vector>

#include "core/stack_info.h"

namespace lamina::steps {

/// What lengths in a stack are measured in: its own units if it has a spacing along each axis that is longer
/// than one voxel, and otherwise pixels.
struct VoxelSize {
  explicit VoxelSize(const StackInfo& stack);

  /// An axis of one voxel has that of the finest other.
  Zyx<double> spacing{1, 1, 1};
  /// Whether that is the stack's own.
  bool calibrated = false;
  /// The sides of a voxel, the shortest being 1, for drawing. One that is not known is taken to be that.
  Zyx<double> proportions{1, 1, 1};
  /// Empty where the stack has a spacing and names no unit.
  std::string unit = "pixel";
  /// The axes that are longer than one voxel.
  std::vector<int> axes{};
  /// For the user, where a part of the calibration goes unused.
  std::vector<std::string> notes{};

  double finest() const { return std::min({spacing.z, spacing.y, spacing.x}); }
};

}  // namespace lamina::steps
