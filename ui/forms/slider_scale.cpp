#include "ui/forms/slider_scale.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace lamina::ui {
namespace {

constexpr int kMostStops = 300;

}  // namespace

double roundStep(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (decade * factor >= least) return decade * factor;
  }
  return decade * 10;
}

double rounded(double value, int digits) {
  return parseNumber(formatNumber(value, digits)).value_or(value);
}

std::vector<double> sliderStops(const Interval& range, bool whole_numbers) {
  const double low = whole_numbers ? std::ceil(range.low) : range.low;
  const double high = whole_numbers ? std::floor(range.high) : range.high;
  std::vector<double> stops = {low};
  if (!(low < high)) return stops;

  const bool logarithmic = low > 0 && high / low >= 1000;
  const double step = std::max(roundStep((high - low) / kMostStops), whole_numbers ? 1.0 : 0.0);
  for (int i = 1; i <= kMostStops; ++i) {
    double stop = logarithmic ? rounded(low * std::pow(high / low, 1.0 * i / kMostStops), 2)
                              : rounded((std::floor(low / step) + i) * step, 14);
    if (whole_numbers) stop = std::round(stop);
    if (stop > stops.back() && stop < high) stops.push_back(stop);
  }
  stops.push_back(high);
  return stops;
}

}  // namespace lamina::ui
