// The steps on the connected parts of a mask: label and fill-holes.

#include "ops/segmentation/volume_plan.h"
#include "ops/spilling/global_kernels.h"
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
  SlabWork slabWork(const Box& volume) const override { return {2, spilling::leastToLabel(volume)}; }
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

StackInfo asMask(const StackInfo& stack) {
  return withNewValues(stack, SampleType::UInt8, StackKind::Mask);
}

class FillSlicesPlan : public Plan {
 public:
  using Plan::Plan;

  Needs needs(const Box& box) const override {
    const Box slices = output().shape.volume(box.t, box.c).withZ(box.z);
    return {.inputs = {{0, slices}}, .scratch = componentScratch(slices)};
  }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(FillHoles{.across_slices = false}, inputs, {output});
  }
};

class FillVolumePlan : public VolumePlan {
 public:
  using VolumePlan::VolumePlan;

  Needs needs(const Box& box) const override {
    return {.inputs = {{0, box}}, .scratch = componentScratch(box)};
  }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(FillHoles{}, inputs, {output});
  }

 private:
  SlabWork slabWork(const Box& volume) const override {
    return {8, joined({spilling::leastToLabel(volume), spilling::leastToMeasure(volume)})};
  }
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
        if (arguments.get<bool>("per-slice")) return std::make_unique<FillSlicesPlan>(asMask(inputs[0]));
        return std::make_unique<FillVolumePlan>(asMask(inputs[0]));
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
