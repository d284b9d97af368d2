#include <cmath>

#include "ops/kernels/distance.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

Parameter expansionParameter() {
  return {.name = "distance",
          .label = "Distance",
          .help = "How far the objects grow.",
          .type = ParameterType::Size,
          .default_text = "3",
          .limits = {0, 500},
          .slider = Interval{0, 30}};
}

class ExpandLabelsPlan : public Plan {
 public:
  ExpandLabelsPlan(const StackInfo& input, const Zyx<double>& radius) : Plan(asLabels(input)) {
    const double longest = std::max({radius.z, radius.y, radius.x});
    // A voxel at just that distance is within it, however the weights round.
    const auto limit = static_cast<float>(longest * longest * (1 + 1e-6));
    for (int axis = 0; axis < 3; ++axis) {
      const Index reach = std::min(static_cast<Index>(radius[axis]), input.shape.size()[axis] - 1);
      passes_[axis] = {axis, reach, reach > 0 ? static_cast<float>(std::pow(longest / radius[axis], 2)) : 1,
                       limit};
    }
  }

  Needs needs(const Box& box) const override {
    Box reach = output().shape.grow(box, {passes_.z.reach, passes_.y.reach, passes_.x.reach});
    reach.x.begin -= reach.x.begin % kColumnAlignment;
    return {.inputs = {{0, reach}},
            .scratch = {{reach.withZ(box.z), SampleType::UInt64},
                        {{box.t, box.c, box.z, box.y, reach.x}, SampleType::UInt64}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const std::vector<BlockShape> shapes = needs(output.box).scratch;
    const Block after_z = work.scratch(shapes[0]);
    const Block after_y = work.scratch(shapes[1]);
    work.run(passes_.z, inputs, {after_z});
    work.run(passes_.y, {after_z}, {after_y});
    work.run(passes_.x, {after_y}, {output});
  }

 private:
  Zyx<SpreadLabels> passes_;
};

}  // namespace

Operation expandLabels() {
  return {
      .name = "expand-labels",
      .title = "Expand labels",
      .group = "Objects",
      .help =
          "Grows objects into the background, without overlapping: a voxel takes the nearest label within "
          "the distance. It makes cells from nuclei.",
      .other_names = {"Dilate Labels", "Voronoi", "grow labels", "Enlarge"},
      .parameters = {expansionParameter()},
      .takes = StackKind::Labels,
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"distance", isotropicSize(3, input)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<ExpandLabelsPlan>(inputs[0],
                                                  inPixels(expansionParameter(), arguments, inputs[0]));
      },
  };
}

}  // namespace lamina::steps
