#include "regions/tables.h"

#include <cmath>

#include "pipeline/graph.h"
#include "regions/geometry.h"

namespace lamina::regions {
namespace {

/// Adds a row to a table, cell by cell. The first row makes the columns.
class RowWriter {
 public:
  explicit RowWriter(Table& table) : table_(table) {}

  void number(std::string_view name, double value) { next(name).values.push_back(value); }

  void word(std::string_view name, std::string_view text) {
    Table::Column& column = next(name);
    if (column.words.empty() || column.words.back() != text) column.words.emplace_back(text);
    column.values.push_back(static_cast<double>(column.words.size() - 1));
  }

  void place(const Region& region, const Box& slice) {
    word("name", region.name);
    number("t", slice.t);
    number("c", slice.c);
    number("z", slice.z.begin);
  }

  void statistics(const Statistics& of, StackKind kind) {
    number("mean", of.mean());
    number("std", of.deviation());
    number("min", of.least());
    number("max", of.greatest());
    number("sum", of.sum());
    number("pixels", of.count());
    if (kind != StackKind::Intensity)
      number(kForegroundColumn, of.count() > 0 ? 100.0 * of.foreground() / of.count() : NAN);
  }

 private:
  Table::Column& next(std::string_view name) {
    if (index_ == table_.columns.size()) table_.columns.push_back({std::string(name)});
    return table_.columns[index_++];
  }

  Table& table_;
  std::size_t index_ = 0;
};

Box pinnedSlice(const Region& region, Index t, Index c, Index z) {
  return Box{region.t.value_or(t), c}.slice(region.z.value_or(z));
}

bool hasSlices(const Node& node, const Box& box) {
  return Range{0, node.info.shape.t}.contains(box.t) && Range{0, node.info.shape.z}.contains(box.z);
}

/// A region may be pinned to a slice that the stack has not.
std::vector<Statistics> statisticsIn(Evaluator& evaluator, const Node& node, const Gauge& gauge,
                                     const Box& box, const Job& job) {
  if (!hasSlices(node, box)) return std::vector<Statistics>(box.z.size());
  return gauge.measure(evaluator, box.t, box.c, box.z, job);
}

}  // namespace

Table measureRegions(Evaluator& evaluator, const Node& node, const Regions& regions, const Box& slice,
                     const Job& job) {
  const Point pixel = pixelSizeOf(node.info.calibration);
  Table table;
  for (const Region& region : regions) {
    job.throwIfStopped();
    const Box own = pinnedSlice(region, slice.t, slice.c, slice.z.begin);
    const Gauge gauge(region, node);
    const Statistics statistics = statisticsIn(evaluator, node, gauge, own, job).front();
    const Point centroid = gauge.centroid();
    RowWriter row(table);
    row.place(region, own);
    row.word("kind", nameOf(region.kind));
    row.number("area", region.isArea() ? statistics.count() * pixel.y * pixel.x : NAN);
    row.number("length", lengthOf(region, pixel));
    row.statistics(statistics, node.info.kind);
    row.number("centroid_y", centroid.y - 0.5);
    row.number("centroid_x", centroid.x - 0.5);
    row.word("unit", lengthUnitOf(node.info.calibration));
  }
  return table;
}

Plotting::Plotting(std::shared_ptr<const Node> node, Regions regions, const std::vector<Index>& channels,
                   Along along, Index t, Index z)
    : node_(std::move(node)), regions_(std::move(regions)), along_(along), t_(t), z_(z) {
  if (along != Along::Profile) length_ = along == Along::Z ? node_->info.shape.z : node_->info.shape.t;
  for (std::size_t region = 0; region < regions_.size(); ++region) {
    for (const Index c : channels) curves_.push_back({region, c});
  }
}

std::string_view Plotting::abscissa() const {
  const Calibration& calibration = node_->info.calibration;
  if (along_ == Along::Profile) return "distance";
  if (along_ == Along::Z) return calibration.unit && calibration.spacing.z ? "depth" : "z";
  return calibration.frame_interval_s ? "time_s" : "t";
}

double Plotting::fractionDone() const {
  return finished() ? 1 : static_cast<double>(done_) / static_cast<double>(length_);
}

void Plotting::advance(Evaluator& evaluator, const Job& job) {
  constexpr Index kSlicesAtOnce = 8;
  job.throwIfStopped();
  Curve& curve = curves_[next_curve_];
  const Region& region = regions_[curve.region];
  if (gauges_.size() == curve.region) gauges_.emplace_back(region, *node_);
  const Gauge& gauge = gauges_[curve.region];
  const Calibration& calibration = node_->info.calibration;
  Box box = pinnedSlice(region, t_, curve.c, z_);
  if (along_ == Along::Z) box.z = {done_, std::min(done_ + kSlicesAtOnce, length_)};
  if (along_ == Along::Time) box.t = done_;

  if (along_ != Along::Profile) {
    const std::vector<Statistics> found = statisticsIn(evaluator, *node_, gauge, box, job);
    for (Index z = box.z.begin; z < box.z.end; ++z) {
      RowWriter row(curve.table);
      row.place(region, box.slice(z));
      row.statistics(found[z - box.z.begin], node_->info.kind);
      if (abscissa() == "time_s") row.number("time_s", box.t * calibration.frame_interval_s.value_or(0));
      if (abscissa() != "depth") continue;
      row.number("depth", z * calibration.spacing.z.value_or(0));
      row.word("unit", nameOf(calibration.unit.value_or(Unit::Metre)));
    }
  } else if (hasSlices(*node_, box)) {
    for (const Reading& reading : gauge.profile(evaluator, box.t, box.c, box.z.begin, job)) {
      RowWriter row(curve.table);
      row.place(region, box);
      row.number("y", reading.point.y - 0.5);
      row.number("x", reading.point.x - 0.5);
      row.number("distance", reading.distance);
      row.number("value", reading.value);
      row.word("unit", region.kind == Kind::Points ? "point" : lengthUnitOf(calibration));
    }
  }
  next_curve_ = (next_curve_ + 1) % curves_.size();
  if (next_curve_ == 0) done_ += box.z.size();
}

Table joinCurves(const std::vector<Curve>& curves) {
  Table all;
  for (const Curve& curve : curves) {
    for (std::size_t row = 0; row < curve.table.rows(); ++row) {
      RowWriter writer(all);
      for (const auto& [name, values, words] : curve.table.columns) {
        if (words.empty()) {
          writer.number(name, values[row]);
        } else {
          writer.word(name, words[static_cast<std::size_t>(values[row])]);
        }
      }
    }
  }
  return all;
}

}  // namespace lamina::regions
