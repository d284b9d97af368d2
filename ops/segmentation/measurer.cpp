#include "ops/segmentation/measurer.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/segmentation/scanning.h"

namespace lamina::steps {
namespace {

using IntensityList = std::vector<Keyed<MeasureIntensities::Intensity>>;

constexpr std::array kShapeColumns = {
    "t",        "c",          "label",       "voxels",     "centroid_z", "centroid_y", "centroid_x",
    "start_z",  "stop_z",     "start_y",     "stop_y",     "start_x",    "stop_x",     "volume",
    "diameter", "axis_major", "axis_middle", "axis_minor", "surface",    "sphericity", "unit"};
constexpr std::array kIntensityColumns = {"mean", "min", "max", "sum", "std"};

/// The entries of one object, in the order of kIntensityColumns.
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

}  // namespace

Parameter intensityParameter() {
  return {.name = "intensity",
          .label = "Intensities",
          .help =
              "The image whose channels are measured within each object. Left out, it is the earliest grey "
              "image on the labels' grid: the source, or the last geometry step.",
          .type = ParameterType::Image,
          .defaults_to_grey = true};
}

Measurer::Measurer(std::span<const StackInfo> inputs)
    : shape_(inputs[0].shape), geometry_(VoxelSize(inputs[0])) {
  if (inputs.size() == 1) return;
  grey_shape_ = inputs[1].shape;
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

std::vector<BlockShape> Measurer::scratch() const {
  const Box slice = shape_.volume(0, 0).slice(0);
  std::vector<BlockShape> blocks = gatheringScratch<MeasureShapes::Shape>(slice);
  blocks.push_back({slice, SampleType::UInt32});
  return blocks;
}

Table Measurer::measure(Workspace& work, Index t, Index c) const {
  std::vector<Keyed<MeasureShapes::Shape>> shapes;
  std::vector<IntensityList> intensities(grey_shape_.c);
  scanWithMargins(work, {0, shape_.volume(t, c)}, 1, 0, [&](const Block& labels, Range z) {
    work.run(MeasureShapes{z, geometry_.weights(), &shapes}, {labels}, {});
    for (Index channel = 0; channel < grey_shape_.c; ++channel) {
      work.scan({1, grey_shape_.volume(grey_shape_.t == 1 ? 0 : t, channel).withZ(z)},
                [&](const Block& grey) {
                  work.run(MeasureIntensities{&intensities[channel]}, {labels.withZ(grey.box.z), grey}, {});
                });
    }
  });
  mergeByKey(shapes);
  for (IntensityList& list : intensities) mergeByKey(list);

  Table table = emptyTable();
  for (Table::Column& column : table.columns) column.values.reserve(shapes.size());
  std::vector<std::size_t> taken(intensities.size());
  for (const auto& [label, sums] : shapes) {
    auto column = table.columns.begin();
    const auto put = [&column](auto... values) {
      ((column++)->values.push_back(static_cast<double>(values)), ...);
    };
    const auto voxels = static_cast<double>(sums.totals[MeasureShapes::kVoxels]);
    put(t, c, label, voxels);
    for (int axis = 0; axis < 3; ++axis)
      put(static_cast<double>(sums.totals[MeasureShapes::kFirstMoments + axis]) / voxels);
    for (int axis = 0; axis < 3; ++axis)
      put(~sums.maxima[MeasureShapes::kFirst + axis], sums.maxima[MeasureShapes::kLast + axis] + 1);
    const Form form = geometry_.formOf(sums);
    put(form.volume, form.diameter, form.axes[0], form.axes[1], form.axes[2], form.surface, form.sphericity,
        0);
    for (std::size_t channel = 0; channel < intensities.size(); ++channel) {
      const IntensityList& list = intensities[channel];
      const std::size_t first = taken[channel];
      std::size_t& end = taken[channel];
      while (end < list.size() && list[end].key / MeasureIntensities::kClasses == label) ++end;
      std::apply(put, intensitiesOf(std::span(list).subspan(first, end - first), grey_is_float_));
    }
  }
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
