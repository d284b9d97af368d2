#include "ops/kernels/combine.h"
#include "ops/steps/gaussian_filter.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

class GaussianPlan : public Plan {
 public:
  GaussianPlan(StackInfo input, const Zyx<double>& sigma)
      : Plan(asIntensity(std::move(input))), filter_(gaussianFilter(sigma, output().shape)) {}

  Needs needs(const Box& box) const override { return convolutionNeeds(filter_, output().shape, box); }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(filter_, inputs, {output});
  }

 private:
  Convolve filter_;
};

class UnsharpPlan : public GaussianPlan {
 public:
  UnsharpPlan(StackInfo input, const Zyx<double>& sigma, double amount)
      : GaussianPlan(std::move(input), sigma), sharpen_{static_cast<float>(amount)} {}

  Needs needs(const Box& box) const override {
    Needs needs = GaussianPlan::needs(box);
    needs.scratch.push_back({box, SampleType::Float32});
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Block blurred = work.scratch({output.box, SampleType::Float32});
    GaussianPlan::compute(work, inputs, blurred);
    work.run(sharpen_, {inputs[0], blurred}, {output});
  }

 private:
  Sharpen sharpen_;
};

}  // namespace

Operation gaussian() {
  return {
      .name = "gaussian",
      .title = "Gaussian blur",
      .group = "Filters",
      .help = "Smooths with a Gaussian that is cut off at 4 sigma.",
      .other_names = {"Gaussian Blur 3D", "smooth", "denoise", "low pass"},
      .parameters = {sigmaParameter("2")},
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"sigma", isotropicSize(2, input)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<GaussianPlan>(inputs[0], inPixels(sigmaParameter("2"), arguments, inputs[0]));
      },
  };
}

Operation unsharp() {
  return {
      .name = "unsharp",
      .title = "Unsharp mask",
      .group = "Filters",
      .help = "Sharpens edges, and noise with them: input + amount x (input - Gaussian blur).",
      .other_names = {"Sharpen", "high pass", "enhance edges"},
      .parameters = {sigmaParameter("2"),
                     {.name = "amount",
                      .label = "Amount",
                      .help = "How much detail is added. Fiji's mask weight w is an amount of w / (1 - w).",
                      .default_text = "1",
                      .limits = {0, 100},
                      .slider = Interval{0, 5}}},
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"sigma", isotropicSize(2, input)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<UnsharpPlan>(inputs[0], inPixels(sigmaParameter("2"), arguments, inputs[0]),
                                             arguments.get<double>("amount"));
      },
  };
}

}  // namespace lamina::steps
