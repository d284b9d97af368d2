#include "ops/steps/exponential_fit.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamina::steps {
namespace {

struct FittedCurve {
  std::vector<double> values;
  double squared_error = 0;
};

/// Once b is chosen, a and c come from a linear regression. `rate` is b times the length of the series.
FittedCurve fitWithRate(const std::vector<double>& values, double rate) {
  const std::size_t length = values.size();
  std::vector<double> shape(length);
  double count = 0;
  double shape_sum = 0;
  double value_sum = 0;
  for (std::size_t i = 0; i < length; ++i) {
    // This form of the exponential becomes a straight line as the rate goes to 0.
    const double time = static_cast<double>(i) / static_cast<double>(length);
    shape[i] = rate == 0 ? time : -std::expm1(-rate * time) / rate;
    if (!std::isfinite(values[i])) continue;
    count += 1;
    shape_sum += shape[i];
    value_sum += values[i];
  }
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < length; ++i) {
    shape[i] -= shape_sum / count;
    if (!std::isfinite(values[i])) continue;
    covariance += shape[i] * (values[i] - value_sum / count);
    variance += shape[i] * shape[i];
  }
  FittedCurve curve{std::vector<double>(length)};
  for (std::size_t i = 0; i < length; ++i) {
    curve.values[i] = value_sum / count + (variance > 0 ? covariance / variance : 0) * shape[i];
    if (std::isfinite(values[i])) curve.squared_error += std::pow(curve.values[i] - values[i], 2);
  }
  return curve;
}

}  // namespace

std::vector<double> fitExponential(const std::vector<double>& values) {
  if (std::ranges::count_if(values, [](double value) { return std::isfinite(value); }) < 3) return values;
  // The rate is searched as sinh(u), which is fine near 0 and covers -27 to 550: first on a grid, since the
  // error may have several minima, and then by golden sections.
  constexpr double kGridStep = 0.25;
  constexpr int kFirstPoint = -16;
  constexpr int kLastPoint = 28;
  constexpr int kSections = 48;
  const auto errorAt = [&](double u) { return fitWithRate(values, std::sinh(u)).squared_error; };
  double best = 0;
  double least = errorAt(best);
  for (int point = kFirstPoint; point <= kLastPoint; ++point) {
    const double error = errorAt(point * kGridStep);
    if (error < least) best = point * kGridStep;
    least = std::min(least, error);
  }
  double low = best - kGridStep;
  double high = best + kGridStep;
  for (int section = 0; section < kSections; ++section) {
    const double kept = (high - low) / std::numbers::phi;
    if (errorAt(high - kept) < errorAt(low + kept)) {
      high = low + kept;
    } else {
      low = high - kept;
    }
  }
  return fitWithRate(values, std::sinh((low + high) / 2)).values;
}

}  // namespace lamina::steps
