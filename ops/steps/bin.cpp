#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/block_mean.h"
#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

class BinPlan : public Plan {
 public:
  BinPlan(StackInfo output, const Zyx<Index>& factor) : Plan(std::move(output)), mean_{factor} {}

  GridMap mapToInput() const override {
    GridMap map;
    for (int axis = 0; axis < 3; ++axis)
      map.stretch(GridMap::Z + axis, static_cast<double>(mean_.factor[axis]));
    return map;
  }

  Needs needs(const Box& box) const override {
    const auto times = [](Range range, Index factor) {
      return Range{range.begin * factor, range.end * factor};
    };
    const auto [z, y, x] = mean_.factor;
    return {.inputs = {{0, {box.t, box.c, times(box.z, z), times(box.y, y), times(box.x, x)}}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(mean_, inputs, {output});
  }

 private:
  BlockMean mean_;
};

Parameter binFactorParameter() {
  return {.name = "factor",
          .label = "Factor",
          .help = "The size of a block. 1,2,2 keeps every slice. It rounds to whole voxels.",
          .type = ParameterType::Size,
          .default_text = "2",
          .limits = {1, BlockMean::kLargestFactor},
          .slider = Interval{1, 16},
          .size_meaning = SizeMeaning::Factor};
}

Zyx<Index> binFactors(const Arguments& arguments, const StackInfo& input) {
  // Along an axis whose voxels are longer than a physical size, they stay as they are.
  Parameter parameter = binFactorParameter();
  parameter.limits.low = 0;
  const Zyx<double> pixels = inPixels(parameter, arguments, input);
  Zyx<Index> factor;
  for (int axis = 0; axis < 3; ++axis) {
    factor[axis] = std::max<Index>(1, std::llround(pixels[axis]));
    const Index length = input.shape.size()[axis];
    if (factor[axis] <= length) continue;
    throw UsageError(concat("A block of ", factor[axis], " voxels does not fit into the stack's ", length,
                            " in ", "zyx"[axis],
                            ". Give a smaller factor, or one for each axis, as in 1,2,2."));
  }
  return factor;
}

std::unique_ptr<Plan> planBin(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const Zyx<Index> factor = binFactors(arguments, inputs[0]);
  Picks centres(inputs[0].shape);
  for (int axis = 0; axis < 3; ++axis) {
    Pick& pick = centres.spatial(axis);
    pick = {pick.axis, pick.count / factor[axis], factor[axis] / 2, factor[axis]};
  }
  std::unique_ptr<Plan> nearest = planRearrangement(inputs[0], centres);
  if (inputs[0].kind != StackKind::Intensity || factor == Zyx<Index>{1, 1, 1}) return nearest;
  return std::make_unique<BinPlan>(nearest->output(), factor);
}

/// Slices that are further apart than the new pixels are kept.
ArgumentTexts suggestBin(const StackInfo& input) {
  const auto& spacing = input.calibration.spacing;
  const bool coarse = spacing.z && spacing.x && *spacing.z > 1.5 * *spacing.x;
  return {{"factor", coarse && input.shape.z > 1 ? "1,2,2" : "2"}};
}

}  // namespace

Operation bin() {
  return {
      .name = "bin",
      .title = "Bin",
      .group = "Geometry",
      .help =
          "Shrinks the stack by taking the mean of each block of voxels, without NaN. A remainder at the far "
          "edge is dropped. Masks and labels take the voxel at the block's centre.",
      .other_names = {"Binning", "downsample", "shrink", "block mean"},
      .parameters = {binFactorParameter()},
      .any_type = true,
      .suggest = suggestBin,
      .plan = planBin,
  };
}

}  // namespace lamina::steps
