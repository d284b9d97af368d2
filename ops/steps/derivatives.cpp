// The filters that join a few convolutions of their input: dog, gradient and laplacian.

#include <cmath>

#include "ops/kernels/combine.h"
#include "ops/steps/gaussian_filter.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

class TermsPlan : public Plan {
 public:
  /// No term reaches further than the last.
  TermsPlan(const StackInfo& input, std::vector<Convolve> terms, JoinTerms join)
      : Plan(withNewValues(input, SampleType::Float32)), terms_(std::move(terms)), join_(join) {}

  Needs needs(const Box& box) const override {
    Needs needs = convolutionNeeds(terms_.back(), output().shape, box);
    needs.scratch.insert(needs.scratch.end(), terms_.size(), {box, SampleType::Float32});
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    std::vector<Block> results;
    for (const Convolve& term : terms_) {
      results.push_back(work.scratch({output.box, SampleType::Float32}));
      work.run(term, inputs, {results.back()});
    }
    work.run(join_, results, {output});
  }

 private:
  std::vector<Convolve> terms_;
  JoinTerms join_;
};

Parameter scaleParameter() {
  return sigmaParameter("2");
}

ArgumentTexts suggestScale(const StackInfo& input) {
  return {{"sigma", isotropicSize(2, input)}};
}

/// A derivative of a Gaussian along each axis that has a sigma, or else a term of 0.
std::vector<Convolve> derivativeTerms(const Arguments& arguments, const StackInfo& input, int derivative) {
  const Zyx<double> sigma = inPixels(scaleParameter(), arguments, input);
  std::vector<Convolve> terms;
  for (int axis = 0; axis < 3; ++axis) {
    if (sigma[axis] == 0) continue;
    terms.push_back(gaussianFilter(sigma, input.shape));
    terms.back().weights[axis] = gaussianWeights(sigma[axis], input.shape.size()[axis], derivative);
    if (!arguments.has("scaled") || !arguments.get<bool>("scaled")) continue;
    for (float& weight : terms.back().weights[axis]) weight *= static_cast<float>(sigma[axis] * sigma[axis]);
  }
  if (terms.empty()) terms.push_back({{{1}, {1}, {0}}});
  return terms;
}

std::vector<Convolve> differenceTerms(const Arguments& arguments, const StackInfo& input) {
  const Zyx<double> sigma = inPixels(scaleParameter(), arguments, input);
  const double ratio = arguments.get<double>("ratio");
  Convolve wider = gaussianFilter({sigma.z * ratio, sigma.y * ratio, sigma.x * ratio}, input.shape);
  for (float& weight : wider.weights.x) weight = -weight;
  return {gaussianFilter(sigma, input.shape), wider};
}

}  // namespace

Operation dog() {
  return {
      .name = "dog",
      .title = "Difference of Gaussians",
      .group = "Filters",
      .help =
          "A Gaussian blur minus a wider one, as float32. It brings out spots and fibres of about that size, "
          "and removes both noise and background.",
      .other_names = {"DoG", "Bandpass Filter", "band pass", "enhance spots"},
      .parameters = {scaleParameter(),
                     {.name = "ratio",
                      .label = "Ratio",
                      .help = "How many times wider the second Gaussian is.",
                      .default_text = "1.6",
                      .limits = {1, 100},
                      .slider = Interval{1, 10}}},
      .suggest = suggestScale,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<TermsPlan>(inputs[0], differenceTerms(arguments, inputs[0]), JoinTerms{});
      },
  };
}

Operation gradient() {
  return {
      .name = "gradient",
      .title = "Gradient magnitude",
      .group = "Filters",
      .help =
          "Finds edges: the steepness of the stack after a Gaussian blur, in grey levels per voxel, as "
          "float32. Keep sigma at 0.7 pixels or more, or at 0.",
      .other_names = {"Find Edges", "FeatureJ Edges", "Sobel", "edge detection"},
      .parameters = {scaleParameter()},
      .suggest = suggestScale,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<TermsPlan>(inputs[0], derivativeTerms(arguments, inputs[0], 1),
                                           JoinTerms{.as_length = true});
      },
  };
}

Operation laplacian() {
  return {
      .name = "laplacian",
      .title = "Laplacian of Gaussian",
      .group = "Filters",
      .help =
          "The sum of the second derivatives after a Gaussian blur, per voxel squared, as float32. Bright "
          "spots become negative. Keep sigma at 1 pixel or more, or at 0: below that the brightness itself "
          "shows through.",
      .other_names = {"LoG", "FeatureJ Laplacian", "Mexican Hat Filter", "blob detection"},
      .parameters = {scaleParameter(),
                     {.name = "scaled",
                      .label = "Scale by sigma",
                      .help = "Multiplies each derivative by its sigma squared, so that the result is in "
                              "grey levels and can be compared between sizes.",
                      .type = ParameterType::Flag,
                      .default_text = "false"}},
      .suggest =
          [](const StackInfo& input) {
            Size sigma = parseSize(isotropicSize(2, input));
            if (sigma.lengths.z < 1) sigma.lengths.z = std::round(sigma.lengths.z);
            return ArgumentTexts{{"sigma", formatSize(sigma)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<TermsPlan>(inputs[0], derivativeTerms(arguments, inputs[0], 2), JoinTerms{});
      },
  };
}

}  // namespace lamina::steps
