#include "ui/objects/plot_axis.h"

#include <algorithm>
#include <cmath>

#include "ui/forms/slider_scale.h"

namespace lamina::ui {
namespace {

/// So that a value on the edge of a bin is not rounded into the one before.
constexpr double kEdgeSlack = 1e-9;

}  // namespace

PlotAxis::PlotAxis(const std::vector<double>& values, const preview::Rows& rows, bool always_linear) {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  double sum = 0;
  double count = 0;
  bool whole = true;
  for (const std::uint32_t row : rows) {
    const double value = values[row];
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
    whole = whole && value == std::floor(value);
    sum += value;
    ++count;
  }
  if (count == 0 || !std::isfinite(greatest - least)) return;
  // Of a few values, none can be many times their mean.
  const double times_the_mean = std::min(12.0, count / 2);
  logarithmic_ =
      !always_linear && least > 0 && greatest > 100 * least && greatest > times_the_mean * sum / count;
  if (logarithmic_) {
    least = std::log10(least);
    greatest = std::log10(greatest);
  }
  const double most_bins = std::clamp(3 * std::sqrt(count), 12.0, 90.0);
  const double span = greatest > least ? greatest - least : std::max(std::abs(least), 1e-300);
  step_ = std::max(roundStep(span / most_bins), whole && !logarithmic_ ? 1.0 : 0.0);
  low_ = std::floor(least / step_ + kEdgeSlack) * step_;
  bins_ = static_cast<int>(std::clamp((greatest - low_) / step_ + 2 * kEdgeSlack, 0.0, 200.0)) + 1;
}

double PlotAxis::fractionOf(double value) const {
  return (((logarithmic_ ? std::log10(value) : value) - low_) / step_ + 2 * kEdgeSlack) / bins_;
}

double PlotAxis::valueAt(double fraction) const {
  const double along = low_ + fraction * bins_ * step_;
  return logarithmic_ ? std::pow(10, along) : along;
}

int PlotAxis::binOf(double value) const {
  if (!std::isfinite(value)) return -1;
  return static_cast<int>(std::clamp(fractionOf(value) * bins_, 0.0, bins_ - 1.0));
}

std::vector<double> PlotAxis::ticks(int most) const {
  const double length = bins_ * step_;
  const double step = std::max(roundStep(length / std::max(1, most)), logarithmic_ ? 1.0 : step_);
  const double first = std::ceil(low_ / step - kEdgeSlack);
  std::vector<double> ticks;
  for (int i = 0; i <= most && (first + i) * step <= low_ + length + step * kEdgeSlack; ++i) {
    // Adding 0 takes the sign off -0.
    const double along = (first + i) * step + 0.0;
    ticks.push_back(logarithmic_ ? std::pow(10, along) : along);
  }
  return ticks;
}

}  // namespace lamina::ui
