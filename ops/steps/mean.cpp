#include "ops/kernels/mean.h"

#include "ops/kernels/convolve.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/neighbourhood.h"

namespace lamina::steps {
namespace {

constexpr Neighbourhood kMeanNeighbourhood{.slider_end = 25};

class MeanPlan : public Plan {
 public:
  MeanPlan(StackInfo input, Footprint footprint)
      : Plan(asIntensity(std::move(input))), filter_{std::move(footprint)} {}

  Needs needs(const Box& box) const override {
    return {.inputs = {{0, output().shape.grow(box, filter_.footprint.radius)}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(filter_, inputs, {output});
  }

 private:
  Mean filter_;
};

/// With no NaN to skip, a box can go axis by axis.
class SeparableMeanPlan : public Plan {
 public:
  SeparableMeanPlan(StackInfo input, const Zyx<Index>& radius) : Plan(asIntensity(std::move(input))) {
    for (int axis = 0; axis < 3; ++axis) {
      const Index width = 2 * radius[axis] + 1;
      filter_.weights[axis].assign(width, 1 / static_cast<float>(width));
    }
  }

  Needs needs(const Box& box) const override {
    const Box reach = output().shape.grow(box, filter_.radius());
    const BlockShape between_passes{reach.withZ(box.z), SampleType::Float32};
    return {.inputs = {{0, reach}}, .scratch = {between_passes, between_passes}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(filter_, inputs, {output});
  }

 private:
  Convolve filter_;
};

}  // namespace

Operation mean() {
  return {
      .name = "mean",
      .title = "Mean",
      .group = "Filters",
      .help = "Replaces each voxel by the mean of its neighbourhood. NaN is skipped.",
      .other_names = {"Mean 3D", "Smooth", "box blur", "uniform filter", "average"},
      .presets = {{"Mean 3D", {{"radius", "1"}}}, {"Smooth", {{"radius", "0,1,1"}}}},
      .parameters = kMeanNeighbourhood.parameters(),
      .suggest = [](const StackInfo& input) { return kMeanNeighbourhood.suggest(input); },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        const StackInfo& input = inputs[0];
        const auto box_radius = kMeanNeighbourhood.boxRadius(arguments, input);
        if (box_radius && !isFloat(input.type))
          return std::make_unique<SeparableMeanPlan>(input, *box_radius);
        return std::make_unique<MeanPlan>(input, kMeanNeighbourhood.footprint(arguments, input));
      },
  };
}

}  // namespace lamina::steps
