#pragma once

#include <vector>

#include "core/sample_type.h"

namespace lamina::ui {

/// The values at which a slider stops, in rising order: a few hundred round numbers that span `range`. They
/// are evenly spaced, or logarithmically if the range is positive and covers three decades.
std::vector<double> sliderStops(const Interval& range, bool whole_numbers);

/// `value` with at most `digits` significant digits.
double rounded(double value, int digits);

}  // namespace lamina::ui
