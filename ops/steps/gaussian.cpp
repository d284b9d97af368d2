#include <cmath>
#include <numeric>

#include "ops/kernels/convolve.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

/// Point samples out to 4 sigma, which sum to 1, for an axis of `length` voxels.
std::vector<float> gaussianWeights(double sigma, Index length) {
  const auto reach = static_cast<Index>(std::floor(4 * sigma + 0.5));
  if (reach == 0) return {1};
  // From anywhere, an offset of length - 1 or more lands on the edge voxel, so those weights can be one.
  const Index radius = std::min(reach, length - 1);
  std::vector<double> samples(2 * radius + 1);
  for (Index offset = -reach; offset <= reach; ++offset) {
    const double distance = static_cast<double>(offset) / sigma;
    samples[radius + std::clamp(offset, -radius, radius)] += std::exp(-distance * distance / 2);
  }
  const double total = std::accumulate(samples.begin(), samples.end(), 0.0);
  std::vector<float> weights(samples.size());
  std::ranges::transform(samples, weights.begin(),
                         [&](double sample) { return static_cast<float>(sample / total); });
  return weights;
}

class GaussianPlan : public Plan {
 public:
  GaussianPlan(StackInfo input, const Zyx<double>& sigma) : Plan(asIntensity(std::move(input))) {
    for (int axis = 0; axis < 3; ++axis) {
      filter_.weights[axis] = gaussianWeights(sigma[axis], output().shape.size()[axis]);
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

Parameter sigmaParameter() {
  return {.name = "sigma",
          .label = "Sigma",
          .help = "The standard deviation. An axis with 0 is left alone, so 0,2,2 works slice by slice.",
          .type = ParameterType::Size,
          .default_text = "2",
          .limits = {0, 1000},
          .slider = Interval{0, 20}};
}

}  // namespace

Operation gaussian() {
  return {
      .name = "gaussian",
      .title = "Gaussian blur",
      .group = "Filters",
      .help = "Smooths with a Gaussian that is cut off at 4 sigma.",
      .other_names = {"Gaussian Blur 3D", "smooth", "denoise", "low pass"},
      .parameters = {sigmaParameter()},
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"sigma", isotropicSize(2, input)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<GaussianPlan>(inputs[0], inPixels(sigmaParameter(), arguments, inputs[0]));
      },
  };
}

}  // namespace lamina::steps
