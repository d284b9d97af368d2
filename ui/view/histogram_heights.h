#pragma once

#include <vector>

#include "ops/histogram.h"

namespace lamina::ui {

/// From 0 to 1 on a logarithmic scale, for each of so many equal columns that span `domain`.
std::vector<double> histogramHeights(const Histogram& histogram, const Interval& domain, int columns);

}  // namespace lamina::ui
