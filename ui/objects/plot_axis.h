#pragma once

#include <vector>

#include "pipeline/preview/table_rows.h"

namespace lamina::ui {

/// The scale of a plot along one column, cut into equal bins with round edges. It is logarithmic for positive
/// values of which a few are far larger than the rest, as the volumes of pores are.
class PlotAxis {
 public:
  PlotAxis() = default;
  /// Takes in the finite values of `rows`.
  PlotAxis(const std::vector<double>& values, const preview::Rows& rows, bool always_linear = false);

  /// From 0 to below 1 for a value that was taken in, and otherwise anything, NaN too.
  double fractionOf(double value) const;
  double valueAt(double fraction) const;
  int bins() const { return bins_; }
  /// -1 if it is in none.
  int binOf(double value) const;
  /// Round values within the axis.
  std::vector<double> ticks(int most) const;

 private:
  bool logarithmic_ = false;
  /// Of the logarithm, if it is logarithmic.
  double low_ = 0;
  double step_ = 1;
  int bins_ = 1;
};

}  // namespace lamina::ui
