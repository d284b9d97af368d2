#include "ops/histogram.h"

#include <cmath>

#include "ops/kernels/statistics.h"

namespace lamina {
namespace {

Histogram countPerValue(SampleType type, const RunOnAll& run) {
  std::vector<std::uint64_t> counts(std::size_t{1} << (8 * sampleBytes(type)));
  run(CountValues{counts});
  const auto occupied = [](std::uint64_t count) { return count > 0; };
  const auto first = std::find_if(counts.begin(), counts.end(), occupied);
  const auto last = std::find_if(counts.rbegin(), std::make_reverse_iterator(first), occupied).base();
  const double low = limitsOf(type).low + static_cast<double>(first - counts.begin());
  return {{low, low + static_cast<double>(last - first - 1)}, true, {first, last}};
}

Histogram countInBins(int bins, const RunOnAll& run) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  run(FindRange{&range});
  if (range.low > range.high) return {};

  Histogram histogram{range, false, std::vector<std::uint64_t>(range.low < range.high ? bins : 1)};
  // Bins need a width. Where all values are equal, any range about that value counts them.
  const Interval counted = range.low < range.high ? range : limitsOf(SampleType::Float64);
  run(CountBins{{counted, static_cast<int>(histogram.counts.size())}, histogram.counts});
  return histogram;
}

}  // namespace

double Histogram::valueOf(std::size_t bin) const {
  if (per_value) return range.low + static_cast<double>(bin);
  const Bins bins{range, static_cast<int>(counts.size())};
  return bins.edge(static_cast<int>(bin)) / 2 + bins.edge(static_cast<int>(bin) + 1) / 2;
}

Histogram gatherHistogram(SampleType type, int bins, const RunOnAll& run) {
  if (isCountedPerValue(type)) return countPerValue(type, run);
  return countInBins(std::clamp(bins, 1, CountBins::kMostBins), run);
}

}  // namespace lamina
