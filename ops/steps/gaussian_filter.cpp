#include "ops/steps/gaussian_filter.h"

#include <cmath>

namespace lamina::steps {

std::vector<float> gaussianWeights(double sigma, Index length, int derivative) {
  if (sigma == 0) return {1};
  const auto reach = static_cast<Index>(std::floor(4 * sigma + 0.5));
  // From anywhere, an offset of length - 1 or more lands on the edge voxel, so those weights can be one.
  const Index radius = std::min(reach, length - 1);
  std::vector<double> samples(2 * radius + 1);
  double total = 0;
  for (Index offset = -reach; offset <= reach; ++offset) {
    const double distance = static_cast<double>(offset) / sigma;
    const double height = std::exp(-distance * distance / 2);
    // A weight multiplies the voxel at its offset, so a rising ramp has a positive first derivative.
    const std::array factors = {1.0, distance / sigma, (distance * distance - 1) / sigma / sigma};
    samples[radius + std::clamp(offset, -radius, radius)] += factors.at(derivative) * height;
    total += height;
  }
  std::vector<float> weights(samples.size());
  std::ranges::transform(samples, weights.begin(),
                         [&](double sample) { return static_cast<float>(sample / total); });
  return weights;
}

Convolve gaussianFilter(const Zyx<double>& sigma, const Shape& shape) {
  return {{gaussianWeights(sigma.z, shape.z), gaussianWeights(sigma.y, shape.y),
           gaussianWeights(sigma.x, shape.x)}};
}

Needs convolutionNeeds(const Convolve& filter, const Shape& shape, const Box& box) {
  const Box reach = shape.grow(box, filter.radius());
  BlockShape between_passes{reach.withZ(box.z), SampleType::Float32};
  between_passes.box.x.begin -= reach.x.begin % kColumnAlignment;
  return {.inputs = {{0, reach}}, .scratch = {between_passes, between_passes}};
}

Parameter sigmaParameter(std::string default_text) {
  return {.name = "sigma",
          .label = "Sigma",
          .help = "The standard deviation. An axis with 0 is left alone, so 0,2,2 works slice by slice.",
          .type = ParameterType::Size,
          .default_text = std::move(default_text),
          .limits = {0, 1000},
          .slider = Interval{0, 20}};
}

}  // namespace lamina::steps
