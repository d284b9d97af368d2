#pragma once

#include <vector>

#include "core/sample_type.h"

namespace lamina::ui {

/// The values at which a slider stops, in rising order: a few hundred round numbers that span `range`. They
/// are evenly spaced, or logarithmically if the range is positive and covers three decades.
std::vector<double> sliderStops(const Interval& range, bool whole_numbers);

/// The least of 1, 2 or 5 times a power of ten that is not below `least`.
double roundStep(double least);

/// `value` with at most `digits` significant digits.
double rounded(double value, int digits);

}  // namespace lamina::ui
