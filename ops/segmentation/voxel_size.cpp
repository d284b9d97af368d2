#include "ops/segmentation/voxel_size.h"

#include <cmath>

#include "core/text.h"

namespace lamina::steps {

VoxelSize::VoxelSize(const StackInfo& stack) {
  const auto& known = stack.calibration.spacing;
  for (int axis = 0; axis < 3; ++axis) {
    if (stack.shape.size()[axis] > 1) axes.push_back(axis);
  }
  const auto unknown = std::ranges::find_if(axes, [&](int axis) { return !known[axis]; });
  if (unknown != axes.end()) {
    if (known.z || known.y || known.x) {
      notes.push_back(
          concat("The spacing in ", "zyx"[*unknown],
                 " is not known, so lengths are in pixels. Set the voxel size (--spacing) for real units."));
    }
    return;
  }
  if (axes.empty()) return;
  double least = HUGE_VAL;
  for (const int axis : axes) least = std::min(least, *known[axis]);
  spacing = {least, least, least};
  for (const int axis : axes) spacing[axis] = *known[axis];
  unit = stack.calibration.unit ? nameOf(*stack.calibration.unit) : "";
}

}  // namespace lamina::steps
