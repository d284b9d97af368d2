#include "ops/segmentation/threshold_methods.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "ops/kernels/statistics.h"
#include "ops/slice_sums.h"

namespace lamina {
namespace {

using BinCounts = std::vector<std::uint64_t>;

constexpr int kImageJBins = 256;

BinCounts countVolume(Workspace& work, const InputBox& volume, const Bins& bins) {
  BinCounts counts(bins.count);
  work.scan(volume, [&](const Block& part) { work.run(CountBins{bins, counts}, {part}, {}); });
  return counts;
}

/// The mean place of what the bins from `begin` up to `end` hold.
double meanBin(const BinCounts& counts, std::size_t begin, std::size_t end) {
  long double total = 0;
  long double moment = 0;
  for (std::size_t bin = begin; bin < end; ++bin) {
    total += counts[bin];
    moment += static_cast<long double>(counts[bin]) * bin;
  }
  return static_cast<double>(moment / total);
}

/// The last bin of the lower class, where the variance between the two classes is first at its greatest.
double otsuThreshold(const Histogram& histogram) {
  const BinCounts& counts = histogram.counts;
  // Bins are evenly spaced, so their numbers serve as well as their values, and the sums stay whole.
  long double total = 0;
  long double moment = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += counts[bin];
    moment += static_cast<long double>(counts[bin]) * bin;
  }
  long double lower_total = 0;
  long double lower_moment = 0;
  long double greatest = 0;
  std::size_t best = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    lower_total += counts[bin];
    lower_moment += static_cast<long double>(counts[bin]) * bin;
    const long double separation = moment * lower_total - total * lower_moment;
    const long double variance = separation * separation / (lower_total * (total - lower_total));
    if (variance > greatest) {
      greatest = variance;
      best = bin;
    }
  }
  return histogram.valueOf(best);
}

/// Li's iteration towards the least cross entropy, on values that count from the least one.
double liThreshold(const Histogram& histogram) {
  // The iteration converges, and this only keeps rounding from making it go round for ever.
  constexpr int kMostRounds = 1000;
  const BinCounts& counts = histogram.counts;
  const double centre = histogram.per_value ? 0 : 0.5;
  const double tolerance = histogram.per_value ? 0.5 : 0;
  double level = meanBin(counts, 0, counts.size()) + centre;
  for (int round = 0; round < kMostRounds; ++round) {
    const auto split = std::min(static_cast<std::size_t>(level - centre) + 1, counts.size() - 1);
    const double lower = meanBin(counts, 0, split);
    // The lower class is the least value alone, which has no logarithm.
    if (lower == 0) break;
    const double upper = meanBin(counts, split, counts.size());
    const double before = level;
    level = (upper - lower) / (std::log(upper + centre) - std::log(lower + centre));
    if (std::abs(level - before) <= tolerance) break;
  }
  if (histogram.per_value) return histogram.range.low + level;
  return std::lerp(histogram.range.low, histogram.range.high, level / static_cast<double>(counts.size()));
}

/// The bin that is farthest below the line from the peak to the end of the longer tail.
double triangleThreshold(const Histogram& histogram) {
  const BinCounts& counts = histogram.counts;
  const Index peak = std::ranges::max_element(counts) - counts.begin();
  const Index last = std::ssize(counts) - 1;
  const Index width = std::max(peak, last - peak);
  const auto bin_at = [&](Index from_end) { return peak == width ? from_end : last - from_end; };
  const auto depth = [&](Index from_end) {
    return static_cast<long double>(counts[peak]) * from_end -
           static_cast<long double>(counts[bin_at(from_end)]) * width;
  };
  Index best = 0;
  for (Index from_end = 1; from_end < width; ++from_end) {
    if (depth(from_end) > depth(best)) best = from_end;
  }
  return histogram.valueOf(bin_at(best));
}

/// The last bin of the lower class, where Yen's entropic correlation is first at its greatest.
double yenThreshold(const Histogram& histogram) {
  const BinCounts& counts = histogram.counts;
  const auto square = [](long double value) { return value * value; };
  // Summed from the top, since a difference from the whole would lose a sparse tail.
  std::vector<long double> upper_squares(counts.size());
  for (std::size_t bin = counts.size() - 1; bin > 0; --bin)
    upper_squares[bin - 1] = upper_squares[bin] + square(counts[bin]);
  const long double total = std::accumulate(counts.begin(), counts.end(), 0.0L);
  long double lower_total = 0;
  long double lower_squares = 0;
  long double greatest = 0;
  std::size_t best = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    lower_total += counts[bin];
    lower_squares += square(counts[bin]);
    const long double correlation =
        square(lower_total * (total - lower_total)) / (lower_squares * upper_squares[bin]);
    if (correlation > greatest) {
      greatest = correlation;
      best = bin;
    }
  }
  return histogram.valueOf(best);
}

/// The last bin of the lower class, by ImageJ's variant of IsoData. At least two bins are occupied.
std::size_t isoDataBin(BinCounts counts) {
  const auto occupied = [&] {
    std::vector<std::size_t> bins;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      if (counts[bin] > 0) bins.push_back(bin);
    }
    return bins;
  };
  if (const auto bins = occupied(); bins.size() == 2) return bins.back() - 1;

  // Neither a dominant background nor clipped values are let decide.
  const auto mode = std::ranges::max_element(counts);
  const std::uint64_t tallest = std::exchange(*mode, 0);
  const std::uint64_t second = std::ranges::max(counts);
  *mode = tallest > 2 * second ? second + second / 2 : tallest;
  counts.front() = counts.back() = 0;
  const auto bins = occupied();
  if (bins.size() < 2) return counts.size() / 2;

  for (std::size_t split = bins.front() + 1;; ++split) {
    const double middle = (meanBin(counts, 0, split) + meanBin(counts, split, counts.size())) / 2;
    if (static_cast<double>(split + 1) > middle || split + 1 >= bins.back()) return std::lround(middle);
  }
}

/// ImageJ stretches all but bytes over 256 levels, and takes the values from the next level's on.
double imageJThreshold(const Histogram& histogram, SampleType type, Workspace& work, const InputBox& volume) {
  constexpr double kTopBin = kImageJBins - 1;
  const Interval range = histogram.range;
  const double span = range.high - range.low;
  const auto least_taken = [&](const BinCounts& counts) {
    return range.low + std::min(static_cast<double>(isoDataBin(counts) + 1), kTopBin) / kTopBin * span;
  };
  if (!histogram.per_value) {
    const double half_bin = span / kTopBin / 2;
    const double least =
        least_taken(countVolume(work, volume, {{range.low - half_bin, range.high + half_bin}, kImageJBins}));
    return std::nextafter(static_cast<float>(least), -HUGE_VALF);
  }
  const bool bytes = type == SampleType::UInt8;
  BinCounts counts(kImageJBins);
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const double level =
        bytes ? histogram.valueOf(bin) : static_cast<double>(bin) * (kImageJBins / (span + 1));
    counts[std::lround(std::min(level, kTopBin))] += histogram.counts[bin];
  }
  return bytes ? static_cast<double>(isoDataBin(counts)) : std::floor(least_taken(counts) + 0.5) - 1;
}

}  // namespace

double chooseThreshold(ThresholdMethod method, Workspace& work, const InputBox& volume, SampleType type) {
  const Histogram histogram = work.histogram(volume);
  if (histogram.counts.size() < 2) return histogram.range.low;
  switch (method) {
    case ThresholdMethod::Otsu:
      return otsuThreshold(histogram);
    case ThresholdMethod::Li:
      if (histogram.per_value) return liThreshold(histogram);
      // scikit-image takes floats one by one here, and finer bins come nearer to that.
      return liThreshold(
          {histogram.range, false, countVolume(work, volume, {histogram.range, CountBins::kMostBins})});
    case ThresholdMethod::Triangle:
      return triangleThreshold(histogram);
    case ThresholdMethod::Yen:
      return yenThreshold(histogram);
    case ThresholdMethod::Mean:
      if (!histogram.per_value) return steps::meanOfVolume(work, volume);
      return histogram.range.low + meanBin(histogram.counts, 0, histogram.counts.size());
    default:
      return imageJThreshold(histogram, type, work, volume);
  }
}

}  // namespace lamina
