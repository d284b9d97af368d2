#include <cmath>

#include "ops/kernels/median.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

class MedianPlan : public Plan {
 public:
  MedianPlan(StackInfo input, Footprint footprint) : Plan(std::move(input)), filter_{std::move(footprint)} {}

  Needs needs(const Box& box) const override {
    return {.inputs = {{0, output().shape.grow(box, filter_.footprint.radius)}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(filter_, inputs, {output});
  }

 private:
  Median filter_;
};

Parameter radiusParameter() {
  return {.name = "radius",
          .label = "Radius",
          .help = "How far the neighbourhood reaches. 0,1,1 is 3 x 3, slice by slice.",
          .type = ParameterType::Size,
          .default_text = "1",
          .limits = {0, 100},
          .slider = Interval{0, 10}};
}

Footprint footprintOf(const Arguments& arguments, const StackInfo& input) {
  Zyx<double> radius = inPixels(radiusParameter(), arguments, input);
  if (arguments.get<std::string>("shape") == "box") {
    return Footprint::box({std::lround(radius.z), std::lround(radius.y), std::lround(radius.x)});
  }
  // A single row or column takes its line through the disk.
  if (input.shape.y == 1) radius.y = radius.x;
  if (input.shape.x == 1) radius.x = radius.y;
  return Footprint::ball(radius).flattenedFor(input.shape.size());
}

}  // namespace

Operation median() {
  return {
      .name = "median",
      .title = "Median",
      .group = "Filters",
      .help =
          "Replaces each voxel by the median of its neighbourhood, which removes speckle and keeps edges.",
      .other_names = {"Median 3D", "Despeckle", "denoise", "salt and pepper"},
      .parameters = {radiusParameter(),
                     {.name = "shape",
                      .label = "Shape",
                      .help = "A box is 2r + 1 wide, with r rounded to whole pixels. A ball is ImageJ's: its "
                              "disk when the z radius is 0, and its ellipsoid otherwise.",
                      .type = ParameterType::Choice,
                      .default_text = "box",
                      .choices = {"box", "ball"}}},
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"radius", isotropicSize(1, input, true)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<MedianPlan>(inputs[0], footprintOf(arguments, inputs[0]));
      },
  };
}

}  // namespace lamina::steps
