#include "ui/view/histogram_heights.h"

#include <algorithm>
#include <cmath>

#include "pipeline/preview/tally.h"

namespace lamina::ui {

std::vector<double> histogramHeights(const Histogram& histogram, const Interval& domain, int columns) {
  std::vector<double> heights(std::max(1, columns));
  const double last = static_cast<double>(heights.size()) - 1;
  const auto column = [&](std::size_t bin) {
    // Values are halved first, since the widest range of doubles has no finite length.
    const double x = columns * ((preview::binEdge(histogram, bin) / 2 - domain.low / 2) /
                                (domain.high / 2 - domain.low / 2));
    return static_cast<std::size_t>(x > 0 ? std::min(x, last) : 0);
  };
  // The tallest bin of each column is taken. A sum would show a comb where bins and columns do not line up.
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const auto count = static_cast<double>(histogram.counts[bin]);
    if (count == 0) continue;
    for (std::size_t at = column(bin), end = column(bin + 1); at <= end; ++at)
      heights[at] = std::max(heights[at], count);
  }
  const double tallest = std::log1p(std::max(1.0, std::ranges::max(heights)));
  for (double& height : heights) height = std::log1p(height) / tallest;
  return heights;
}

}  // namespace lamina::ui
