#include "ui/objects/columns.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "pipeline/preview/table_rows.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

/// Columns come in the order of the first of these that begins their name. The empty one takes the rest.
constexpr std::array<std::string_view, 13> kColumnOrder = {
    "label", "strength", "volume", "diameter",  "mean_",  "sphericity", "surface",
    "axis_", "voxels",   "",       "centroid_", "start_", "stop_"};

std::ptrdiff_t rankOfColumn(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kColumnOrder, [&](std::string_view start) { return !start.empty() && name.starts_with(start); });
  return (found != kColumnOrder.end() ? found : std::ranges::find(kColumnOrder, "")) - kColumnOrder.begin();
}

QString noteOfColumn(const Table& table, std::string_view name, const StackInfo& channels) {
  if (const std::size_t at = name.rfind("_c"); at != std::string_view::npos) {
    const std::optional<Index> c = parseInteger(name.substr(at + 2));
    if (c) return qString(channels.channel(*c).name);
  }
  if (name.ends_with("_z") || name.ends_with("_y") || name.ends_with("_x")) return "px";
  const Table::Column* units = preview::findColumn(table, "unit");
  if (units == nullptr || units->words.empty()) return {};
  const std::optional<Unit> unit = parseUnit(units->words.front());
  QString length = unit ? qString(symbolOf(*unit)) : "px";
  const bool flat = channels.shape.z == 1 || channels.shape.y == 1 || channels.shape.x == 1;
  if (name == "volume") return length + (flat ? "²" : "³");
  if (name == "surface") return length + (flat ? "" : "²");
  return name == "diameter" || name.starts_with("axis_") ? length : QString();
}

/// Enough for three or four digits of a typical value. Some rows stand for all.
std::optional<int> decimalsOfColumn(const std::vector<double>& values) {
  constexpr std::size_t kRowsLookedAt = 500;
  std::vector<double> sizes;
  bool whole = true;
  for (std::size_t row = 0; row < values.size(); row += values.size() / kRowsLookedAt + 1) {
    if (!std::isfinite(values[row]) || values[row] == 0) continue;
    sizes.push_back(std::abs(values[row]));
    whole = whole && values[row] == std::round(values[row]);
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  if (*middle < 1e-4 || *middle >= 1e10) return std::nullopt;
  return whole ? 0 : std::max(1, 2 - static_cast<int>(std::floor(std::log10(*middle))));
}

}  // namespace

std::vector<ColumnFace> facesOf(const Table& table, const StackInfo& channels) {
  const bool of_one_volume = preview::findColumn(table, "label") != nullptr;
  std::vector<ColumnFace> faces;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Table::Column& column = table.columns[index];
    if (of_one_volume && (column.name == "t" || column.name == "c" || column.name == "unit")) continue;
    faces.push_back({index, noteOfColumn(table, column.name, channels), decimalsOfColumn(column.values)});
  }
  std::ranges::stable_sort(
      faces, {}, [&](const ColumnFace& face) { return rankOfColumn(table.columns[face.index].name); });
  return faces;
}

QString textOfCell(const Table::Column& column, const ColumnFace& face, std::size_t row) {
  const double value = column.values[row];
  if (!column.words.empty()) return qString(column.words.at(static_cast<std::size_t>(value)));
  if (std::isnan(value)) return "–";
  // No value may pass for 0, or for a whole number among whole numbers.
  const bool lost =
      face.decimals && (*face.decimals == 0 ? value != std::round(value)
                                            : value != 0 && std::abs(value) < std::pow(0.1, *face.decimals));
  if (!face.decimals || lost || std::abs(value) >= 1e15)
    return qString(formatNumber(value, std::abs(value) < 1 ? 3 : 6));
  return QString::number(value, 'f', *face.decimals);
}

}  // namespace lamina::ui
