#include "ops/kernels/median.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/neighbourhood.h"

namespace lamina::steps {
namespace {

constexpr Neighbourhood kMedianNeighbourhood;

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

}  // namespace

Operation median() {
  return {
      .name = "median",
      .title = "Median",
      .group = "Filters",
      .help =
          "Replaces each voxel by the median of its neighbourhood, which removes speckle and keeps edges.",
      .other_names = {"Median 3D", "Despeckle", "denoise", "salt and pepper"},
      .presets = {{"Median 3D", {{"radius", "1"}}}, {"Despeckle", {{"radius", "0,1,1"}}}},
      .parameters = kMedianNeighbourhood.parameters(),
      .suggest = [](const StackInfo& input) { return kMedianNeighbourhood.suggest(input); },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<MedianPlan>(inputs[0], kMedianNeighbourhood.footprint(arguments, inputs[0]));
      },
  };
}

}  // namespace lamina::steps
