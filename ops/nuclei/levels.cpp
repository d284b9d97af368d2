#include "ops/nuclei/levels.h"

#include <numeric>

#include "ops/kernels/pointwise.h"
#include "ops/kernels/statistics.h"

namespace lamina::nuclei {
namespace {

/// Positive values in bins that are 4% wide, so that no outlier coarsens the bins of the rest.
class LogHistogram {
 public:
  /// Overwrites `values`.
  void add(Workspace& work, const Block& values) {
    work.run(Arithmetic{Operator::Log}, {values}, {values});
    work.run(CountBins{kBins, counts_}, {values}, {});
  }

  /// 0 if there are no values.
  double quantile(double share) const { return quantileOf({counts_.begin(), counts_.end()}, share); }

  /// The value below which those above `least` have half of their sum.
  double medianByWeight(double least) const {
    std::vector<double> weights(counts_.size());
    for (int bin = 0; bin < kBins.count; ++bin) {
      const double value = counts_[bin] > 0 ? valueAt(bin, 0.5) : 0;
      if (value > least) weights[bin] = value * static_cast<double>(counts_[bin]);
    }
    return quantileOf(weights, 0.5);
  }

 private:
  static constexpr Bins kBins{{-88, 89}, CountBins::kMostBins};

  static double valueAt(int bin, double part) {
    return std::exp(std::lerp(kBins.edge(bin), kBins.edge(bin + 1), part));
  }

  static double quantileOf(const std::vector<double>& weights, double share) {
    double left = share * std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int bin = 0; bin < kBins.count && left > 0; ++bin) {
      if (weights[bin] >= left) return valueAt(bin, left / weights[bin]);
      left -= weights[bin];
    }
    return 0;
  }

  std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>(kBins.count);
};

}  // namespace

Steepness steepnessFor(const Scale& scale) {
  const auto [z, y, x] = scale.diameter();
  return {{static_cast<float>(z), static_cast<float>(y), static_cast<float>(x)}};
}

Levels measureLevels(Workspace& work, const Scale& scale, const Block& image, const Block& summits) {
  constexpr Index kSampledSlices = 16;
  LogHistogram peaks;
  peaks.add(work, summits);

  LogHistogram slopes;
  const Index depth = scale.shape().z;
  const Index slices = std::min(depth, kSampledSlices);
  for (Index i = 0; i < slices; ++i) {
    const Index z = (2 * i + 1) * depth / (2 * slices);
    const Block room = summits.withZ({z, z + 1});
    work.run(steepnessFor(scale), {image}, {room});
    slopes.add(work, room);
  }

  Levels levels{.roughness = slopes.quantile(0.25)};
  // The peaks of the background may be many, so they are left out as far as they can be told, and the rest
  // weigh little.
  levels.usual_peak = peaks.medianByWeight(levels.backgroundRise());
  return levels;
}

}  // namespace lamina::nuclei
