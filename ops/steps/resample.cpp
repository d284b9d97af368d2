#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/interpolate.h"
#include "ops/steps/interpolation.h"
#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

constexpr Interval kResampleLimits{0.001, 1000};

class ResamplePlan : public Plan {
 public:
  ResamplePlan(StackInfo output, const Resample& kernel) : Plan(std::move(output)), kernel_(kernel) {}

  GridMap mapToInput() const override {
    GridMap map;
    for (int axis = 0; axis < 3; ++axis) map.stretch(GridMap::Z + axis, kernel_.axes[axis].step);
    return map;
  }

  Needs needs(const Box& box) const override {
    const auto& [z, y, x] = kernel_.axes;
    return {.inputs = {{0, {box.t, box.c, z.reach(box.z), y.reach(box.y), x.reach(box.x)}}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(kernel_, inputs, {output});
  }

 private:
  Resample kernel_;
};

Parameter newSpacingParameter() {
  return {.name = "spacing",
          .label = "Voxel size",
          .help =
              "The size that a voxel should have, as in 0.5um. isotropic makes cubes as small as the voxel's "
              "shortest side.",
          .type = ParameterType::Size,
          .limits = kResampleLimits,
          .slider = Interval{0.25, 8},
          .choices = {"isotropic"},
          .instead_of = "scale",
          .size_meaning = SizeMeaning::Extent};
}

/// In the input's voxels, and 0 along an axis on which it has one.
Zyx<double> isotropicVoxel(const StackInfo& input) {
  Zyx<double> sides;
  double shortest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (input.shape.size()[axis] == 1) continue;
    sides[axis] = input.calibration.spacing[axis].value_or(0);
    shortest = std::min(shortest, sides[axis]);
    if (sides[axis] > 0) continue;
    throw UsageError(
        concat("spacing=isotropic needs the stack's spacing in ", "zyx"[axis],
               ", which is not known. Set the voxel size (File menu, or --spacing), or give scale."));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] == 0) continue;
    if (sides[axis] > shortest * kResampleLimits.high) {
      throw UsageError(concat("spacing=isotropic would stretch ", "zyx"[axis], " more than ",
                              kResampleLimits.high,
                              " times. Check the voxel size, and correct it with --spacing."));
    }
    sides[axis] = shortest / sides[axis];
  }
  return sides;
}

/// Before rounding.
Zyx<double> resampledLengths(const Arguments& arguments, const StackInfo& input) {
  Zyx<double> scale{1, 1, 1};
  Zyx<double> voxel;
  if (arguments.has("scale")) {
    scale = arguments.get<Size>("scale").lengths;
  } else if (std::holds_alternative<Size>(arguments.values.at("spacing"))) {
    voxel = inPixels(newSpacingParameter(), arguments, input);
  } else {
    voxel = isotropicVoxel(input);
  }
  Zyx<double> lengths;
  for (int axis = 0; axis < 3; ++axis) {
    const auto length = static_cast<double>(input.shape.size()[axis]);
    lengths[axis] = length == 1 ? 1 : length * scale[axis];
    // Without the divisions' errors, a length that ends in a half rounds as it does for the same scale.
    if (voxel[axis] > 0) lengths[axis] = parseNumber(formatNumber(length / voxel[axis], 10)).value_or(length);
  }
  return lengths;
}

std::unique_ptr<Plan> planResample(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const Zyx<double> lengths = resampledLengths(arguments, input);
  StackInfo output = input;
  Resample kernel;
  Zyx<Index> size;
  for (int axis = 0; axis < 3; ++axis) {
    const Index length = input.shape.size()[axis];
    size[axis] = std::max<Index>(1, std::llrint(lengths[axis]));
    const double step = static_cast<double>(length) / static_cast<double>(size[axis]);
    kernel.axes[axis] = {length, step, takesNearest(arguments, input)};
    if (std::optional<double>& spacing = output.calibration.spacing[axis]; spacing) *spacing *= step;
  }
  output.shape = {input.shape.t, input.shape.c, size.z, size.y, size.x};
  if (output.shape == input.shape) return planRearrangement(input, Picks(input.shape));
  return std::make_unique<ResamplePlan>(std::move(output), kernel);
}

void checkResample(const Arguments& arguments) {
  if (arguments.has("scale") && arguments.get<Size>("scale").unit) {
    throw UsageError("scale is a factor, and has no unit. For a voxel size, give spacing.");
  }
}

ArgumentTexts suggestResample(const StackInfo& input) {
  const auto& [z, y, x] = input.calibration.spacing;
  const bool uneven = input.shape.z > 1 && z && y && x && std::abs(*z / *x - 1) > 0.05;
  return uneven ? ArgumentTexts{{"spacing", "isotropic"}} : ArgumentTexts{};
}

}  // namespace

Operation resample() {
  return {
      .name = "resample",
      .title = "Resample",
      .group = "Geometry",
      .help =
          "Changes the number of voxels by linear interpolation, or by the nearest voxel for masks and "
          "labels. "
          "Lengths round to whole voxels and the stack keeps its extent, so the new voxel size can differ a "
          "little from the one asked for. To shrink by more than half without aliasing, use bin.",
      .other_names = {"Scale", "Size", "Resize", "Make Isotropic", "zoom", "interpolate", "upsample"},
      .presets = {{"Make Isotropic", {{"spacing", "isotropic"}}}},
      .parameters = {{.name = "scale",
                      .label = "Scale",
                      .help =
                          "The factor on the number of voxels. 1,0.5,0.5 halves the width and the height.",
                      .type = ParameterType::Size,
                      .default_text = "0.5",
                      .limits = kResampleLimits,
                      .slider = Interval{0.1, 4},
                      .size_meaning = SizeMeaning::Factor},
                     newSpacingParameter(),
                     nearestParameter()},
      .any_type = true,
      .check = checkResample,
      .suggest = suggestResample,
      .plan = planResample,
  };
}

}  // namespace lamina::steps
