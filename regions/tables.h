#pragma once

#include <memory>

#include "ops/summary.h"
#include "regions/gauge.h"

// Regions measured into tables. The regions are in the coordinates of the node, and in the tables a pixel's
// middle is at its whole number, as in those of objects. All throws as the evaluator does.
namespace lamina::regions {

/// The statistics of masks and labels have this column too.
inline constexpr std::string_view kForegroundColumn = "foreground_percent";

/// A row for each region, in `slice` or in the slice that it is pinned to. Only t, c and z of `slice` count.
Table measureRegions(Evaluator& evaluator, const Node& node, const Regions& regions, const Box& slice,
                     const Job& job);

enum class Along : std::uint8_t { Profile, Z, Time };

/// One region in one channel.
struct Curve {
  /// Its place among the regions of the plot.
  std::size_t region = 0;
  Index c = 0;
  Table table{};
};

/// The profiles of some regions, or their statistics through z or time, for each of some channels. The work
/// goes in pieces, so that little is lost when it is stopped.
class Plotting {
 public:
  /// `t` and `z` are those of the regions that are not pinned, as far as the plot does not run along them.
  Plotting(std::shared_ptr<const Node> node, Regions regions, const std::vector<Index>& channels, Along along,
           Index t, Index z);

  /// The column for the plot's x: "distance", or "depth" and "time_s" where these are known, or "z" and "t".
  std::string_view abscissa() const;
  /// As far as they have got.
  const std::vector<Curve>& curves() const { return curves_; }
  double fractionDone() const;
  bool finished() const { return done_ == length_ || curves_.empty(); }
  /// Does the next piece, or none of it if it throws.
  void advance(Evaluator& evaluator, const Job& job);

 private:
  std::shared_ptr<const Node> node_;
  Regions regions_;
  Along along_;
  Index t_;
  Index z_;
  Index length_ = 1;
  /// Made when they are first needed.
  std::vector<Gauge> gauges_;
  std::vector<Curve> curves_;
  /// How far all curves have got, and the first that has got no further.
  Index done_ = 0;
  std::size_t next_curve_ = 0;
};

/// The rows of all, one curve after the other.
Table joinCurves(const std::vector<Curve>& curves);

}  // namespace lamina::regions
