#include "ops/steps/noise.h"

#include <cmath>
#include <numeric>

#include "ops/kernels/pointwise.h"
#include "ops/kernels/statistics.h"
#include "ops/steps/gaussian_filter.h"

namespace lamina::steps {
namespace {

/// The natural logarithms of all normal floats.
constexpr Bins kLogarithms{{-88, 89}, CountBins::kMostBins};
/// Of the absolute value of a standard normal variable.
constexpr double kMedianDeviation = 0.6744897501960817;

Box noiseSample(const Box& volume) {
  constexpr Index kLongest = 1024;
  const auto middle = [](Range whole) {
    const Index begin = std::max<Index>(whole.size() - kLongest, 0) / 2 & -kColumnAlignment;
    return Range{begin, begin + kLongest}.within(whole);
  };
  return {volume.t, volume.c, {0, 1}, middle(volume.y), middle(volume.x)};
}

/// Blind to ramps, and to edges along y or x.
Convolve secondDifferences(const Shape& shape) {
  const auto along = [](Index length) {
    return length > 1 ? std::vector<float>{1, -2, 1} : std::vector{1.0F};
  };
  return {{{1}, along(shape.y), along(shape.x)}};
}

/// What a filter multiplies the standard deviation of white noise by.
double noiseGain(const Convolve& filter) {
  const auto squares = [](const std::vector<float>& weights) {
    return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  };
  return std::sqrt(squares(filter.weights.y) * squares(filter.weights.x));
}

/// Interpolated within its bin, so that it moves little if a count does.
double medianFromLogarithms(const std::vector<std::uint64_t>& counts) {
  double left = std::accumulate(counts.begin(), counts.end(), 0.0) / 2;
  for (int bin = 0; left > 0; ++bin) {
    const auto count = static_cast<double>(counts[bin]);
    if (count >= left)
      return std::exp(std::lerp(kLogarithms.edge(bin), kLogarithms.edge(bin + 1), left / count));
    left -= count;
  }
  return 0;
}

}  // namespace

double measureNoise(Workspace& work, const Box& volume) {
  const Shape shape{.z = volume.z.size(), .y = volume.y.size(), .x = volume.x.size()};
  const Convolve filter = secondDifferences(shape);
  const Index slices = std::min<Index>(shape.z, 3);
  std::vector<std::uint64_t> counts(kLogarithms.count);
  for (Index i = 1; i <= slices; ++i) {
    const Box sample = noiseSample(volume).slice(i * shape.z / (slices + 1));
    work.scan({0, shape.grow(sample, filter.radius())}, [&](const Block& input) {
      const Block values = work.scratch({sample, SampleType::Float32});
      const Block sizes = work.scratch({sample, SampleType::Float32});
      work.run(filter, {input}, {values});
      work.run(Arithmetic{Operator::AbsDifference}, {values}, {sizes});
      work.run(Arithmetic{Operator::Log}, {sizes}, {values});
      work.run(CountBins{kLogarithms, counts}, {values}, {});
    });
  }
  return medianFromLogarithms(counts) / kMedianDeviation / noiseGain(filter);
}

std::vector<InputBox> noiseInputs(const Shape& shape) {
  std::vector<InputBox> inputs(shape.c);
  for (Index c = 0; c < shape.c; ++c)
    inputs[c].box = shape.grow(noiseSample(shape.volume(0, c)), secondDifferences(shape).radius());
  return inputs;
}

std::vector<BlockShape> noiseScratch(const Shape& shape) {
  const Box sample = noiseSample(shape.volume(0, 0));
  std::vector<BlockShape> scratch = convolutionNeeds(secondDifferences(shape), shape, sample).scratch;
  scratch.insert(scratch.end(), 2, {sample, SampleType::Float32});
  return scratch;
}

}  // namespace lamina::steps
