#include "regions/gauge.h"

#include <cmath>
#include <span>

#include "pipeline/evaluator.h"

namespace lamina::regions {
namespace {

/// The most of a slice that is asked for at once, unless one row is more.
constexpr Index kPiecePixels = Index{1} << 20;

bool isCalibrated(const Calibration& calibration) {
  return calibration.unit && calibration.spacing.y && calibration.spacing.x;
}

void loadValues(const PlaneView& plane, Index y, Range x, double* values) {
  visitType(plane.type, [&]<class T>(T) {
    for (Index i = 0; i < x.size(); ++i) values[i] = static_cast<double>(plane.row<T>(y)[x.begin + i]);
  });
}

Range joined(Range one, Range other) {
  return {std::min(one.begin, other.begin), std::max(one.end, other.end)};
}

/// Two neighbours along an axis, and the share of the second.
struct Neighbours {
  Index first = 0;
  double share = 0;

  Range range() const { return {first, first + (share > 0 ? 2 : 1)}; }
};

Neighbours neighboursOf(double place, Index length, bool blends) {
  // A line through the middles of pixels reads those alone, however its places were rounded.
  constexpr double kSlack = 1e-9;
  const double index = std::clamp(blends ? place - 0.5 : std::floor(place), 0.0, length - 1.0);
  const double first = std::floor(index + kSlack);
  return {static_cast<Index>(first), index - first < kSlack ? 0 : index - first};
}

/// One of the values that a station averages.
struct Tap {
  std::size_t station = 0;
  Neighbours y{};
  Neighbours x{};
};

double valueOf(const Tap& tap, const PlaneView& plane, const Box& box) {
  const auto blend = [](const std::array<double, 2>& pair, double share) {
    return share > 0 ? pair[0] * (1 - share) + pair[1] * share : pair[0];
  };
  const Range columns{tap.x.first - box.x.begin, tap.x.range().end - box.x.begin};
  std::array<double, 2> rows{};
  for (Index row = 0; row < tap.y.range().size(); ++row) {
    std::array<double, 2> pair{};
    loadValues(plane, tap.y.first + row - box.y.begin, columns, pair.data());
    rows[row] = blend(pair, tap.x.share);
  }
  return blend(rows, tap.y.share);
}

}  // namespace

void Statistics::add(double value) {
  if (std::isnan(value)) return;
  if (count_++ == 0) {
    first_ = value;
    range_ = {value, value};
  }
  foreground_ += value != 0 ? 1 : 0;
  sum_ += value;
  offsets_ += value - first_;
  squares_ += (value - first_) * (value - first_);
  range_ = {std::min(range_.low, value), std::max(range_.high, value)};
}

double Statistics::mean() const {
  return count_ > 0 ? sum_ / count_ : NAN;
}

double Statistics::deviation() const {
  if (count_ < 2) return count_ == 1 ? 0 : NAN;
  return std::sqrt(std::max(squares_ - offsets_ * offsets_ / count_, 0.0) / (count_ - 1));
}

double Statistics::least() const {
  return count_ > 0 ? range_.low : NAN;
}

double Statistics::greatest() const {
  return count_ > 0 ? range_.high : NAN;
}

Point pixelSizeOf(const Calibration& calibration) {
  if (!isCalibrated(calibration)) return {1, 1};
  return {calibration.spacing.y.value_or(1), calibration.spacing.x.value_or(1)};
}

std::string_view lengthUnitOf(const Calibration& calibration) {
  return calibration.unit && isCalibrated(calibration) ? nameOf(*calibration.unit) : "pixel";
}

Gauge::Gauge(const Region& region, const Node& node)
    : node_(node),
      is_area_(region.isArea()),
      blends_(region.kind == Kind::Line && node.info.kind == StackKind::Intensity),
      width_(region.kind == Kind::Line ? region.width : 1),
      box_(boxAround(region, node.info.shape)) {
  if (is_area_) {
    runs_ = pixelsOf(region, node.info.shape);
  } else if (region.kind == Kind::Line) {
    stations_ = stationsOf(region, pixelSizeOf(node.info.calibration));
  } else {
    for (const Point& point : region.paths[0])
      stations_.push_back({point, {}, static_cast<double>(stations_.size() + 1)});
  }
}

Point Gauge::centroid() const {
  Point sum;
  double count = 0;
  const auto add = [&](const Point& point, double weight) {
    sum = {sum.y + weight * point.y, sum.x + weight * point.x};
    count += weight;
  };
  for (const auto& [y, x] : runs_) add({y + 0.5, (x.begin + x.end) / 2.0}, x.size());
  for (const Station& station : stations_) add(station.point, 1);
  return count > 0 ? Point{sum.y / count, sum.x / count} : Point{NAN, NAN};
}

void Gauge::readRuns(Evaluator& evaluator, const Box& volume, const RunVisitor& visit, const Job& job) const {
  if (runs_.empty()) return;
  const Index rows = std::max<Index>(1, kPiecePixels / box_.x.size());
  std::vector<double> values(box_.x.size());
  for (auto first = runs_.begin(); first != runs_.end();) {
    const std::span<const PixelRun> band(first,
                                         std::ranges::lower_bound(runs_, first->y + rows, {}, &PixelRun::y));
    const Box box{volume.t, volume.c, volume.z, {band.front().y, band.back().y + 1}, box_.x};
    const auto read_plane = [&](Index z, const PlaneView& plane) {
      for (const PixelRun& run : band) {
        loadValues(plane, run.y - box.y.begin, {run.x.begin - box.x.begin, run.x.end - box.x.begin},
                   values.data());
        visit(z, run, values.data());
      }
    };
    evaluator.read(node_, box, read_plane, job);
    first += std::ssize(band);
  }
}

std::vector<double> Gauge::readStations(Evaluator& evaluator, const Box& slice, const Job& job) const {
  const Shape& shape = node_.info.shape;
  std::vector<Statistics> across(stations_.size());
  std::vector<Tap> taps;
  Box box = slice;
  const auto read_taps = [&] {
    const auto read_plane = [&](Index, const PlaneView& plane) {
      for (const Tap& tap : taps) across[tap.station].add(valueOf(tap, plane, box));
    };
    if (!taps.empty()) evaluator.read(node_, box, read_plane, job);
    taps.clear();
  };
  for (std::size_t i = 0; i < stations_.size(); ++i) {
    for (int step = 0; step < width_; ++step) {
      const double aside = step - (width_ - 1) / 2.0;
      const double y = stations_[i].point.y + aside * stations_[i].across.y;
      const double x = stations_[i].point.x + aside * stations_[i].across.x;
      if (y < 0 || x < 0 || y >= shape.y || x >= shape.x) continue;
      const Tap tap{i, neighboursOf(y, shape.y, blends_), neighboursOf(x, shape.x, blends_)};
      if (joined(box.y, tap.y.range()).size() * joined(box.x, tap.x.range()).size() > kPiecePixels)
        read_taps();
      box.y = taps.empty() ? tap.y.range() : joined(box.y, tap.y.range());
      box.x = taps.empty() ? tap.x.range() : joined(box.x, tap.x.range());
      taps.push_back(tap);
    }
  }
  read_taps();
  std::vector<double> values(across.size());
  std::ranges::transform(across, values.begin(), &Statistics::mean);
  return values;
}

std::vector<Statistics> Gauge::measure(Evaluator& evaluator, Index t, Index c, Range slices,
                                       const Job& job) const {
  std::vector<Statistics> all(slices.size());
  const Box volume{t, c, slices};
  const auto add_run = [&](Index z, const PixelRun& run, const double* values) {
    // A copy can stay in registers.
    Statistics statistics = all[z - slices.begin];
    for (Index i = 0; i < run.x.size(); ++i) statistics.add(values[i]);
    all[z - slices.begin] = statistics;
  };
  readRuns(evaluator, volume, add_run, job);
  for (Index z = slices.begin; z < slices.end && !is_area_; ++z) {
    for (const double value : readStations(evaluator, volume.slice(z), job)) all[z - slices.begin].add(value);
  }
  return all;
}

std::vector<Reading> Gauge::profile(Evaluator& evaluator, Index t, Index c, Index z, const Job& job) const {
  const Box slice = Box{t, c}.slice(z);
  std::vector<Reading> readings;
  if (!is_area_) {
    const std::vector<double> values = readStations(evaluator, slice, job);
    for (std::size_t i = 0; i < values.size(); ++i)
      readings.push_back({stations_[i].distance, stations_[i].point, values[i]});
  } else if (!runs_.empty()) {
    std::vector<Statistics> columns(box_.x.size());
    const auto add_run = [&](Index, const PixelRun& run, const double* values) {
      for (Index i = 0; i < run.x.size(); ++i) columns[run.x.begin - box_.x.begin + i].add(values[i]);
    };
    readRuns(evaluator, slice, add_run, job);
    const double pixel_width = pixelSizeOf(node_.info.calibration).x;
    for (Index i = 0; i < box_.x.size(); ++i)
      readings.push_back({i * pixel_width, {NAN, box_.x.begin + i + 0.5}, columns[i].mean()});
  }
  return readings;
}

}  // namespace lamina::regions
