#include "ops/kernels/pointwise.h"
#include "ops/slice_sums.h"
#include "ops/steps/list.h"
#include "ops/steps/second_image.h"

namespace lamina::steps {
namespace {

class FlatFieldPlan : public Plan {
 public:
  explicit FlatFieldPlan(std::span<const StackInfo> inputs)
      : Plan(withNewValues(inputs[0], SampleType::Float32)), inputs_(inputs.begin(), inputs.end()) {
    checkPairs("flat", inputs[1].shape, output().shape);
    if (hasDark()) checkPairs("dark", inputs[2].shape, output().shape);
  }

  SummaryScope summaryScope() const override {
    const bool steady = inputs_[1].shape.t == 1 && inputs_.back().shape.t == 1;
    return steady ? SummaryScope::Channel : SummaryScope::Volume;
  }

  std::optional<std::vector<InputBox>> summarySamples() const override {
    std::vector<InputBox> references;
    for (int input = 1; input < std::ssize(inputs_); ++input) {
      for (Index c = 0; c < inputs_[input].shape.c; ++c)
        references.push_back({input, inputs_[input].shape.volume(0, c)});
    }
    return references;
  }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const auto meanOf = [&](int input) {
      return meanOfVolume(work, {input, pairedBox(inputs_[input].shape, output().shape.volume(t, c))});
    };
    const double flat = meanOf(1);
    return {.values = {{"mean", hasDark() ? flat - meanOf(2) : flat}}};
  }

  Needs needs(const Box& box) const override {
    Needs needs = Plan::needs(box);
    for (int input = 1; input < std::ssize(inputs_); ++input) {
      const Box paired = pairedBox(inputs_[input].shape, box);
      needs.inputs.push_back({input, paired});
      if (inputs_[input].type != SampleType::Float32) needs.scratch.push_back({paired, SampleType::Float32});
    }
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const auto inFloat = [&](int input) {
      if (inputs[input].type == SampleType::Float32) return pairedBlock(inputs[input], output.box.z);
      const Block copy = work.scratch({pairedBox(inputs_[input].shape, output.box), SampleType::Float32});
      work.run(Convert{}, {inputs[input]}, {copy});
      return pairedBlock(copy, output.box.z);
    };
    const Block flat = inFloat(1);
    const FlatField kernel{static_cast<float>(work.summary().values.front().second), hasDark()};
    work.run(kernel, {inputs[0], flat, hasDark() ? inFloat(2) : flat}, {output});
  }

 private:
  bool hasDark() const { return inputs_.size() > 2; }

  std::vector<StackInfo> inputs_;
};

}  // namespace

Operation flatField() {
  return {
      .name = "flat-field",
      .title = "Flat-field correction",
      .group = "Intensity",
      .help =
          "Corrects uneven illumination and the camera's offset. Gives float32: (input - dark) / (flat - "
          "dark) x "
          "mean(flat - dark), with a mean for each channel.",
      .other_names = {"Shading Correction", "Calculator Plus", "illumination correction", "vignetting",
                      "gain reference"},
      .parameters = {{.name = "flat",
                      .label = "Flat image",
                      .help =
                          "An image of an even field. If it has one slice, channel or time point, that one "
                          "serves for all.",
                      .type = ParameterType::File,
                      .required = true},
                     {.name = "dark",
                      .label = "Dark image",
                      .help = "An image taken without light. Without one, dark is 0.",
                      .type = ParameterType::File}},
      .plan = [](const Arguments&, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<FlatFieldPlan>(inputs);
      },
  };
}

}  // namespace lamina::steps
