// The steps on the connected parts of a mask: label and fill-holes.

#include "ops/segmentation/volume_plan.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

class LabelPlan : public LabellingPlan {
 public:
  LabelPlan(const StackInfo& input, const std::string& connectivity)
      : LabellingPlan(input),
        kernel_{.diagonally = connectivity == "26" || connectivity == "8",
                .across_slices = connectivity == "26" || connectivity == "6"},
        scratch_(componentScratch(input.shape.volume(0, 0))) {}

  Needs needs(const Box& box) const override { return {.inputs = {{0, box}}, .scratch = scratch_}; }

 private:
  Census label(Workspace& work, const std::vector<Block>& inputs, const Block& labels) const override {
    Census census;
    LabelComponents kernel = kernel_;
    kernel.census = &census;
    work.run(kernel, inputs, {labels});
    return census;
  }

  LabelComponents kernel_;
  std::vector<BlockShape> scratch_;
};

class FillHolesPlan : public Plan {
 public:
  FillHolesPlan(const StackInfo& input, bool per_slice)
      : Plan(withNewValues(input, SampleType::UInt8, StackKind::Mask)), per_slice_(per_slice) {}

  std::optional<Range> grainOf(Index /*z*/) const override {
    return per_slice_ ? std::nullopt : std::optional(Range{0, output().shape.z});
  }
  Needs needs(const Box& box) const override {
    const Box slices = output().shape.volume(box.t, box.c).withZ(box.z);
    return {.inputs = {{0, slices}}, .scratch = componentScratch(slices)};
  }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(FillHoles{.across_slices = !per_slice_}, inputs, {output});
  }

 private:
  bool per_slice_;
};

}  // namespace

Operation fillHoles() {
  return {
      .name = "fill-holes",
      .title = "Fill holes",
      .group = "Segmentation",
      .help =
          "Adds to a mask the background that objects enclose: all that has no way to the border from face "
          "to face.",
      .other_names = {"Fill Holes (Binary/Gray)", "3D Fill Holes", "close cavities"},
      .parameters = {{.name = "per-slice",
                      .label = "Slice by slice",
                      .help =
                          "Also fills what is enclosed only within a slice, such as the inside of a tube.",
                      .type = ParameterType::Flag,
                      .default_text = "false"}},
      .takes = StackKind::Mask,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<FillHolesPlan>(inputs[0], arguments.get<bool>("per-slice"));
      },
  };
}

Operation label() {
  return {
      .name = "label",
      .title = "Label objects",
      .group = "Segmentation",
      .help =
          "Gives each connected part of a mask its own number, from 1, in the order of their first voxels.",
      .other_names = {"Connected Components Labeling", "3D Objects Counter", "Find Connected Regions",
                      "count objects"},
      .parameters = {{.name = "connectivity",
                      .label = "Neighbours",
                      .help = "26 joins voxels that touch at all, and 6 those that share a face. 8 and 4 do "
                              "the same within each slice.",
                      .type = ParameterType::Choice,
                      .default_text = "26",
                      .choices = {"26", "6", "8", "4"}}},
      .takes = StackKind::Mask,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<LabelPlan>(inputs[0], arguments.get<std::string>("connectivity"));
      },
  };
}

}  // namespace lamina::steps
