#include "ops/steps/sizes.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina::steps {

Zyx<double> inPixels(const Parameter& parameter, const Arguments& arguments, const StackInfo& stack) {
  const auto& size = arguments.get<Size>(parameter.name);
  const Calibration& calibration = stack.calibration;
  const std::string given = concat(parameter.name, "=", formatSize(size));
  Zyx<double> pixels;
  for (int axis = 0; axis < 3; ++axis) {
    if (stack.shape.size()[axis] == 1 || size.lengths[axis] == 0) continue;
    pixels[axis] = size.lengths[axis];
    if (!size.unit) continue;
    if (!calibration.unit || !calibration.spacing[axis]) {
      throw UsageError(
          concat(given, " is a physical size, but the stack's spacing in ", "zyx"[axis],
                 " is not known. Give the size in pixels, or set the voxel size (File menu, or --spacing)."));
    }
    // Rounding off the division's error makes 0.3um on 0.1um voxels the same as 3 pixels.
    const double exact =
        convertLength(pixels[axis], *size.unit, *calibration.unit) / *calibration.spacing[axis];
    pixels[axis] = parseNumber(formatNumber(exact, 12)).value_or(exact);
    if (!(pixels[axis] >= parameter.limits.low && pixels[axis] <= parameter.limits.high)) {
      throw UsageError(concat(given, " is ", formatNumber(exact, 4), " pixels in ", "zyx"[axis],
                              ". Allowed: ", parameter.limits.low, " to ", parameter.limits.high,
                              " pixels."));
    }
  }
  return pixels;
}

std::string isotropicSize(double pixels, const StackInfo& stack, bool whole_pixels) {
  const auto& [z, y, x] = stack.calibration.spacing;
  if (stack.shape.z == 1 || !z || !x) return formatNumber(pixels);
  const double steps_per_pixel = whole_pixels ? 1 : 10;
  const double slices = std::round(std::min(pixels, pixels * *x / *z) * steps_per_pixel) / steps_per_pixel;
  return formatSize({{slices, pixels, pixels}});
}

}  // namespace lamina::steps
