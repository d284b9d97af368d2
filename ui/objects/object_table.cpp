#include "ui/objects/object_table.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "figure/look/colour_maps.h"

namespace lamina::ui {
namespace {

constexpr Rgb kNoColour{150, 156, 166};

/// Which side of a value a comparison keeps: -1, 1, or 0 for neither.
int sideOf(Condition::Comparison comparison) {
  using enum Condition::Comparison;
  if (comparison == AtLeast || comparison == Above) return 1;
  return comparison == AtMost || comparison == Below ? -1 : 0;
}

}  // namespace

void ObjectTable::setTable(std::shared_ptr<const Table> table) {
  if (table == table_ || (!table && table_->columns.empty())) return;
  table_ = table ? std::move(table) : std::make_shared<Table>();
  labels_ = column("centroid_x") != nullptr ? column("label") : nullptr;
  has_objects_ = hasPlaces() && column("start_x") != nullptr;
  const bool is_blank = table_->columns.empty();
  if (!is_blank) {
    std::erase_if(filter_,
                  [this](const Condition& condition) { return column(condition.column) == nullptr; });
    if (column(order_.column) == nullptr) order_ = {};
    if (column(colour_column_) == nullptr) colour_column_.clear();
  }
  states_.assign(table_->rows(), Emphasis::Normal);
  sortRows();
  applyFilter(is_blank ? Rows() : preview::rowsThatPass(*table_, filter_));
}

std::optional<std::uint32_t> ObjectTable::rowOfLabel(Index label) const {
  if (labels_ == nullptr) return std::nullopt;
  const auto found = std::ranges::lower_bound(labels_->values, static_cast<double>(label));
  if (found == labels_->values.end() || *found != static_cast<double>(label)) return std::nullopt;
  return static_cast<std::uint32_t>(found - labels_->values.begin());
}

void ObjectTable::sort(const Order& order) {
  if (std::exchange(order_, order) == order) return;
  sortRows();
  listRows();
  emit reordered();
}

void ObjectTable::sortRows() {
  sorted_.resize(table_->rows());
  std::iota(sorted_.begin(), sorted_.end(), 0);
  const Table::Column* by = column(order_.column);
  if (by == nullptr) return;
  // The keys travel with their rows, since looking each up would miss the cache.
  struct Keyed {
    double key;
    std::uint32_t row;
  };
  std::vector<Keyed> keyed;
  keyed.reserve(sorted_.size());
  std::erase_if(sorted_, [&](std::uint32_t row) {
    const double number = by->values[row];
    if (!std::isnan(number)) keyed.push_back({order_.descending ? -number : number, row});
    return !std::isnan(number);
  });
  std::stable_sort(keyed.begin(), keyed.end(),
                   [](const Keyed& one, const Keyed& other) { return one.key < other.key; });
  sorted_.insert(sorted_.begin(), keyed.size(), 0);
  std::ranges::transform(keyed, sorted_.begin(), &Keyed::row);
}

void ObjectTable::setFilter(std::vector<Condition> filter) {
  if (filter == filter_) return;
  const Rows passing = preview::rowsThatPass(*table_, filter);
  filter_ = std::move(filter);
  applyFilter(passing);
}

void ObjectTable::narrowFilter(const std::vector<Condition>& conditions) {
  std::vector<Condition> filter = filter_;
  for (const Condition& added : conditions) {
    std::erase_if(filter, [&](const Condition& old) {
      return old.column == added.column && sideOf(old.comparison) == sideOf(added.comparison);
    });
    filter.push_back(added);
  }
  setFilter(std::move(filter));
}

void ObjectTable::applyFilter(const Rows& passing) {
  std::vector<Emphasis> states(states_.size(), Emphasis::Faint);
  for (const std::uint32_t row : passing)
    states[row] = isSelected(row) ? Emphasis::Selected : Emphasis::Normal;
  states_ = std::move(states);
  listRows();
  listSelection();
  fitColours();
  emit rowsChanged();
}

void ObjectTable::listRows() {
  rows_ = sorted_;
  if (!filter_.empty()) std::erase_if(rows_, [this](std::uint32_t row) { return !passes(row); });
}

void ObjectTable::listSelection() {
  selection_.clear();
  for (std::uint32_t row = 0; row < states_.size(); ++row) {
    if (isSelected(row)) selection_.push_back(row);
  }
  styles_.reset();
}

void ObjectTable::select(const Rows& rows, Pick pick) {
  if (pick == Pick::Replace) {
    for (const std::uint32_t row : selection_) states_[row] = Emphasis::Normal;
  }
  for (const std::uint32_t row : rows) {
    if (passes(row))
      states_[row] = pick == Pick::Toggle && isSelected(row) ? Emphasis::Normal : Emphasis::Selected;
  }
  listSelection();
  emit selectionChanged();
}

void ObjectTable::colourBy(std::string column) {
  colour_column_ = std::move(column);
  fitColours();
  emit coloursChanged();
}

// A few outliers would leave one colour for all the rest, so 2% at each end share the last colours.
void ObjectTable::fitColours() {
  styles_.reset();
  coloured_by_ = column(colour_column_);
  if (coloured_by_ == nullptr) return;
  // An even sample tells them as well as all rows do.
  constexpr std::size_t kRowsLookedAt = 20'000;
  std::vector<double> numbers;
  for (std::size_t line = 0; line < rows_.size(); line += rows_.size() / kRowsLookedAt + 1) {
    const double number = coloured_by_->values[rows_[line]];
    if (std::isfinite(number)) numbers.push_back(number);
  }
  colour_range_ = {0, 1};
  if (numbers.empty()) return;
  const auto ranked = [&](Index rank) {
    std::nth_element(numbers.begin(), numbers.begin() + rank, numbers.end());
    return numbers[rank];
  };
  const Index last = std::ssize(numbers) - 1;
  colour_range_ = {ranked(last / 50), ranked(last - last / 50)};
  if (colour_range_.low == colour_range_.high) colour_range_ = {ranked(0), ranked(last)};
}

Rgb ObjectTable::colourOfValue(double value) const {
  if (std::isnan(value)) return kNoColour;
  const auto [low, high] = colour_range_;
  const double fraction = high > low ? (value - low) / (high - low) : 0.5;
  return measurementColours()[fraction > 0 ? static_cast<int>(std::min(256 * fraction, 255.0)) : 0];
}

Rgb ObjectTable::colourOf(std::uint32_t row) const {
  if (!passes(row)) return kNoColour;
  if (coloured_by_ != nullptr) return colourOfValue(coloured_by_->values[row]);
  return hasObjects() ? labelColour(static_cast<std::uint64_t>(labels_->values[row])) : kMaskColour;
}

std::shared_ptr<const LabelStyles> ObjectTable::styles() const {
  if (styles_ || labels_ == nullptr) return styles_;
  if (coloured_by_ == nullptr && filter_.empty() && selection_.empty()) return nullptr;
  auto styles = std::make_shared<LabelStyles>();
  styles->reserve(coloured_by_ != nullptr ? states_.size()
                                          : states_.size() - rows_.size() + selection_.size());
  for (std::uint32_t row = 0; row < states_.size(); ++row) {
    if (coloured_by_ == nullptr && states_[row] == Emphasis::Normal) continue;
    styles->push_back({static_cast<std::uint32_t>(labels_->values[row]), colourOf(row), states_[row]});
  }
  styles_ = std::move(styles);
  return styles_;
}

ObjectTable::Pick pickFor(Qt::KeyboardModifiers modifiers) {
  return modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier) ? ObjectTable::Pick::Toggle
                                                                         : ObjectTable::Pick::Replace;
}

}  // namespace lamina::ui
