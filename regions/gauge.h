#pragma once

#include "core/job.h"
#include "regions/pixels.h"

namespace lamina {
class Evaluator;
struct Node;
}  // namespace lamina

namespace lamina::regions {

/// Of values that come one by one. NaN is left out, and what cannot be told from the rest is NaN.
class Statistics {
 public:
  void add(double value);

  Index count() const { return count_; }
  /// How many are not 0.
  Index foreground() const { return foreground_; }
  double sum() const { return sum_; }
  double mean() const;
  /// With the divisor n - 1, as in ImageJ.
  double deviation() const;
  double least() const;
  double greatest() const;

 private:
  Index count_ = 0;
  Index foreground_ = 0;
  double sum_ = 0;
  /// The squares are of the distance from this, which keeps their digits where the values are far from 0.
  double first_ = 0;
  double offsets_ = 0;
  double squares_ = 0;
  Interval range_{};
};

/// One value of a profile.
struct Reading {
  /// Along a line or from an area's left edge, in the stack's unit. For points, their number.
  double distance = 0;
  /// The y of an area's column is NaN.
  Point point{};
  double value = 0;
};

/// The size of a pixel in the stack's unit, or 1 x 1 where that is not known.
Point pixelSizeOf(const Calibration& calibration);
/// "um", or "pixel" where it is not known.
std::string_view lengthUnitOf(const Calibration& calibration);

/// Reads a region in the slices of a stack. It asks for little more than the region covers, and for little at
/// a time. Its functions throw as the evaluator does.
class Gauge {
 public:
  /// `region` is in the coordinates of `node`, which outlives the gauge.
  Gauge(const Region& region, const Node& node);

  /// The mean place of what is read.
  Point centroid() const;
  /// For each of `slices`: of an area's pixels, or else of the profile.
  std::vector<Statistics> measure(Evaluator& evaluator, Index t, Index c, Range slices, const Job& job) const;
  /// The values along a line, under points, or the means of an area's columns. Outside the stack they are
  /// NaN. A line is read between the pixels, unless they are masks or labels.
  std::vector<Reading> profile(Evaluator& evaluator, Index t, Index c, Index z, const Job& job) const;

 private:
  using RunVisitor = std::function<void(Index z, const PixelRun& run, const double* values)>;

  void readRuns(Evaluator& evaluator, const Box& volume, const RunVisitor& visit, const Job& job) const;
  std::vector<double> readStations(Evaluator& evaluator, const Box& slice, const Job& job) const;

  const Node& node_;
  bool is_area_;
  bool blends_;
  int width_;
  Box box_;
  std::vector<PixelRun> runs_;
  std::vector<Station> stations_;
};

}  // namespace lamina::regions
