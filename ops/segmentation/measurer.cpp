#include "ops/segmentation/measurer.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/host_loop.h"
#include "ops/segmentation/scanning.h"

namespace lamina::steps {
namespace {

using IntensityList = std::vector<Keyed<MeasureIntensities::Intensity>>;

constexpr std::array kShapeColumns = {
    "t",        "c",          "label",       "voxels",     "centroid_z", "centroid_y", "centroid_x",
    "start_z",  "stop_z",     "start_y",     "stop_y",     "start_x",    "stop_x",     "volume",
    "diameter", "axis_major", "axis_middle", "axis_minor", "surface",    "sphericity", "unit"};
/// From volume to sphericity.
constexpr Range kFormColumns{13, 20};
constexpr std::array kIntensityColumns = {"mean", "min", "max", "sum", "std"};
/// The first piece may be the only crowded one.
constexpr Index kMostEntriesAhead = Index{1} << 20;

std::span<const IntensityList::value_type> entriesOf(const IntensityList& list, std::uint64_t label) {
  const auto label_of = [](const auto& entry) { return entry.key / MeasureIntensities::kClasses; };
  const auto first = std::ranges::lower_bound(list, label, {}, label_of);
  return {first,
          std::find_if(first, list.end(), [&](const auto& entry) { return label_of(entry) != label; })};
}

/// From the entries of one object, in the order of kIntensityColumns.
std::array<double, 5> intensitiesOf(std::span<const IntensityList::value_type> classes, bool is_float) {
  if (classes.empty()) return {NAN, NAN, NAN, 0, NAN};
  MeasureIntensities::Intensity all{};
  long double sum = 0;
  long double squares = 0;
  for (const auto& [key, sums] : classes) {
    all.add(sums);
    const int size_class = static_cast<int>(key % MeasureIntensities::kClasses);
    const long double scale = is_float ? std::ldexp(1.0, MeasureIntensities::exponentOf(size_class)) : 1;
    const long double high = sums.totals[MeasureIntensities::kSquaresHigh];
    sum += static_cast<std::int64_t>(sums.totals[MeasureIntensities::kSum]) * scale;
    squares += (high * (1U << MeasureIntensities::kLowBits) + sums.totals[MeasureIntensities::kSquaresLow]) *
               scale * scale;
  }
  const double least = fromOrderedBits(~all.maxima[MeasureIntensities::kLeast]);
  const double greatest = fromOrderedBits(all.maxima[MeasureIntensities::kGreatest]);
  if (std::isinf(least) || std::isinf(greatest))
    return {least + greatest, least, greatest, least + greatest, NAN};
  const long double count = all.totals[MeasureIntensities::kCount];
  const long double scatter = least == greatest ? 0 : std::max(0.0L, squares - sum * sum / count);
  const double deviation = count > 1 ? std::sqrt(static_cast<double>(scatter / (count - 1))) : NAN;
  return {static_cast<double>(sum / count), least, greatest, static_cast<double>(sum), deviation};
}

/// Fills the cells of a row from left to right, in the columns that have rows.
struct RowWriter {
  Table::Column* column;
  Index row;

  template <class... Values>
  void operator()(Values... values) {
    for (const double value : {static_cast<double>(values)...}) {
      if (!column->values.empty()) column->values[row] = value;
      ++column;
    }
  }
};

/// From label to unit.
void putShape(RowWriter& put, const Keyed<MeasureShapes::Shape>& object, const Form& form) {
  const auto& [totals, maxima] = object.sums;
  const auto voxels = static_cast<double>(totals[MeasureShapes::kVoxels]);
  put(object.key, voxels);
  for (int axis = 0; axis < 3; ++axis)
    put(static_cast<double>(totals[MeasureShapes::kFirstMoments + axis]) / voxels);
  for (int axis = 0; axis < 3; ++axis)
    put(~maxima[MeasureShapes::kFirst + axis], maxima[MeasureShapes::kLast + axis] + 1);
  put(form.volume, form.diameter, form.axes[0], form.axes[1], form.axes[2], form.surface, form.sphericity, 0);
}

}  // namespace

Parameter intensityParameter() {
  return {.name = "intensity",
          .label = "Intensities",
          .help =
              "The image whose channels are measured within each object. Left out, it is the earliest grey "
              "image on the labels' grid: the source, or the last geometry step. A geometry step after the "
              "labels moves it with them.",
          .type = ParameterType::Image,
          .defaults_to_grey = true};
}

Measurer::Measurer(std::span<const StackInfo> inputs, const std::vector<std::string>& wanted)
    : shape_(inputs[0].shape), geometry_(VoxelSize(inputs[0])) {
  if (inputs.size() > 1) grey_shape_ = inputs[1].shape;
  const Table table = emptyTable();
  for (const std::string& name : wanted) columnOf(table, name);
  for (const Table::Column& column : table.columns)
    wanted_.push_back(wanted.empty() || std::ranges::count(wanted, column.name) > 0);
  if (inputs.size() == 1) return;
  grey_is_float_ = isFloat(inputs[1].type);
  if (grey_shape_.size() == shape_.size() && (grey_shape_.t == shape_.t || grey_shape_.t == 1)) return;
  throw UsageError(
      concat("The image given as intensity (", describe(grey_shape_), ") does not fit the labels (",
             describe(shape_),
             "). Its width, height and slices must be the same, and its time points as many, or one."));
}

bool Measurer::isIntensityColumn(std::string_view name) {
  return std::ranges::find(kShapeColumns, name) == kShapeColumns.end();
}

Table Measurer::emptyTable() const {
  Table table;
  for (const char* name : kShapeColumns) table.columns.push_back({name});
  table.columns.back().words = {voxel().unit};
  for (Index c = 0; c < grey_shape_.c; ++c) {
    for (const char* name : kIntensityColumns) table.columns.push_back({concat(name, "_c", c)});
  }
  return table;
}

bool Measurer::wantsAny(Index first_column, Index count) const {
  return std::count(wanted_.begin() + first_column, wanted_.begin() + first_column + count, true) > 0;
}

bool Measurer::wantsChannel(Index c) const {
  return wantsAny(std::ssize(kShapeColumns) + c * std::ssize(kIntensityColumns),
                  std::ssize(kIntensityColumns));
}

std::vector<BlockShape> Measurer::scratch() const {
  const Box slice = shape_.volume(0, 0).slice(0);
  std::vector<BlockShape> blocks = gatheringScratch<MeasureShapes::Shape>(slice);
  blocks.push_back({slice, SampleType::UInt32});
  return blocks;
}

Table Measurer::measure(Workspace& work, Index t, Index c,
                        const std::function<void(const Block&)>& visit) const {
  std::vector<Keyed<MeasureShapes::Shape>> shapes;
  std::vector<IntensityList> intensities(grey_shape_.c);
  scanWithMargins(work, {0, shape_.volume(t, c)}, 1, 0, [&](const Block& labels, Range z) {
    work.run(MeasureShapes{z, geometry_.weights(), &shapes}, {labels}, {});
    if (visit) visit(labels.withZ(z));
    for (Index channel = 0; channel < grey_shape_.c; ++channel) {
      if (!wantsChannel(channel)) continue;
      work.scan({1, grey_shape_.volume(grey_shape_.t == 1 ? 0 : t, channel).withZ(z)},
                [&](const Block& grey) {
                  work.run(MeasureIntensities{&intensities[channel]}, {labels.withZ(grey.box.z), grey}, {});
                });
    }
    if (z.begin > 0 || z.end == shape_.z) return;
    // A list that grows by doubling costs the host more than a GPU takes to fill it.
    const auto make_room = [&](auto& list) {
      list.reserve(std::min(std::ssize(list) * shape_.z / z.size() * 5 / 4, kMostEntriesAhead));
    };
    make_room(shapes);
    std::ranges::for_each(intensities, make_room);
  });

  // After a GPU's kernels, what is left for the host would take the longer on one thread.
  const auto in_parallel = [&](Index count, std::function<void(Index)> body) {
    work.run(HostLoop{count, std::move(body)}, {}, {});
  };
  constexpr Index kRowsToATask = 256;
  in_parallel(1 + grey_shape_.c,
              [&](Index i) { i == 0 ? mergeByKey(shapes) : MeasureIntensities::merge(intensities[i - 1]); });
  const Range rows{0, std::ssize(shapes)};
  Table table = emptyTable();
  in_parallel(std::ssize(table.columns),
              [&](Index i) { table.columns[i].values.resize(wanted_[i] ? rows.end : 0); });
  const bool wants_form = wantsAny(kFormColumns.begin, kFormColumns.size());
  in_parallel(divideUp(rows.end, kRowsToATask), [&](Index task) {
    const Range some = Range{task * kRowsToATask, (task + 1) * kRowsToATask}.within(rows);
    for (Index row = some.begin; row < some.end; ++row) {
      RowWriter put{table.columns.data(), row};
      put(t, c);
      putShape(put, shapes[row], wants_form ? geometry_.formOf(shapes[row].sums) : Form{});
      for (const IntensityList& list : intensities)
        std::apply(put, intensitiesOf(entriesOf(list, shapes[row].key), grey_is_float_));
    }
  });
  return table;
}

const std::vector<double>& columnOf(const Table& table, std::string_view name) {
  std::vector<std::string> names;
  for (const Table::Column& column : table.columns) {
    if (!column.words.empty()) continue;
    if (column.name == name) return column.values;
    names.push_back(column.name);
  }
  throw UsageError(
      concat("The table has no column of numbers called '", name, "'. ", suggestAmong(name, names)));
}

}  // namespace lamina::steps
