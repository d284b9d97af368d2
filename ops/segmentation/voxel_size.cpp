#include "ops/segmentation/voxel_size.h"

#include <cmath>

#include "core/text.h"

namespace lamina::steps {

VoxelSize::VoxelSize(const StackInfo& stack) {
  Zyx<std::optional<double>> known;
  double least = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (const double side = std::abs(stack.calibration.spacing[axis].value_or(0)); std::isnormal(side))
      known[axis] = side;
    if (stack.shape.size()[axis] == 1) continue;
    axes.push_back(axis);
    least = std::min(least, known[axis].value_or(HUGE_VAL));
  }
  for (const int axis : axes) proportions[axis] = known[axis] ? *known[axis] / least : 1;

  const auto unknown = std::ranges::find_if(axes, [&](int axis) { return !known[axis]; });
  if (unknown != axes.end() && (known.z || known.y || known.x)) {
    notes.push_back(concat("The spacing in ", "zyx"[*unknown],
                           " is not known, so lengths are in pixels. Set the voxel size (File menu, or "
                           "--spacing) for real units."));
  }
  calibrated = unknown == axes.end() && !axes.empty();
  if (!calibrated) return;
  spacing = {least, least, least};
  for (const int axis : axes) spacing[axis] = known[axis].value_or(least);
  unit = stack.calibration.unit ? nameOf(*stack.calibration.unit) : "";
}

}  // namespace lamina::steps
