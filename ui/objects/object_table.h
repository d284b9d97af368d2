#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "ops/presenter.h"
#include "pipeline/preview/table_rows.h"

namespace lamina::ui {

using preview::Rows;

/// A step's table, and what the user has made of it: its order, filter, selection and colours. The list, the
/// plot and the image all show this. A row is always its place in the step's own table.
class ObjectTable : public QObject {
  Q_OBJECT

 public:
  struct Order {
    /// Empty for the table's own order.
    std::string column{};
    bool descending = false;

    bool operator==(const Order&) const = default;
  };
  enum class Pick : std::uint8_t { Replace, Add, Toggle };

  /// May be null. The selection is dropped, and the rest stays where the new table has the columns for it.
  void setTable(std::shared_ptr<const Table> table);
  const Table& table() const { return *table_; }
  const Table::Column* column(std::string_view name) const { return preview::findColumn(*table_, name); }
  /// Whether the rows are objects or spots, which have a label and a centroid.
  bool hasPlaces() const { return labels_ != nullptr; }
  /// Whether they are objects, which have a bounding box too.
  bool hasObjects() const { return has_objects_; }
  /// The table must have that column.
  double value(std::string_view name, std::uint32_t row) const { return column(name)->values[row]; }
  std::optional<std::uint32_t> rowOfLabel(Index label) const;

  /// Those that pass the filter, in the order that was asked for.
  const Rows& rows() const { return rows_; }
  const Order& order() const { return order_; }
  /// NaN comes last either way, and equal values keep the table's order.
  void sort(const Order& order);
  const std::vector<Condition>& filter() const { return filter_; }
  /// Throws UsageError, and then changes nothing. Rows that do not pass leave the selection.
  void setFilter(std::vector<Condition> filter);
  /// Replaces the conditions that are of the same kind as these.
  void narrowFilter(const std::vector<Condition>& conditions);
  bool passes(std::uint32_t row) const { return states_[row] != Emphasis::Faint; }

  /// In the table's own order.
  const Rows& selection() const { return selection_; }
  bool isSelected(std::uint32_t row) const { return states_[row] == Emphasis::Selected; }
  void select(const Rows& rows, Pick pick = Pick::Replace);

  /// Empty while each label has a colour of its own.
  const std::string& colourColumn() const { return colour_column_; }
  void colourBy(std::string column);
  /// The values that get the first and the last colour.
  const Interval& colourRange() const { return colour_range_; }
  Rgb colourOfValue(double value) const;
  Rgb colourOf(std::uint32_t row) const;
  /// Null if no label differs from the usual.
  std::shared_ptr<const LabelStyles> styles() const;

 signals:
  /// The table or its filter. The order, the selection and the colours may have changed with it.
  void rowsChanged();
  void reordered();
  void selectionChanged();
  void coloursChanged();

 private:
  void sortRows();
  void applyFilter(const Rows& passing);
  void listRows();
  void listSelection();
  void fitColours();

  std::shared_ptr<const Table> table_ = std::make_shared<Table>();
  const Table::Column* labels_ = nullptr;
  bool has_objects_ = false;
  Order order_;
  /// All rows.
  Rows sorted_;
  std::vector<Condition> filter_;
  /// For each row. Faint means that it does not pass the filter.
  std::vector<Emphasis> states_;
  Rows rows_;
  Rows selection_;
  std::string colour_column_;
  const Table::Column* coloured_by_ = nullptr;
  Interval colour_range_{0, 1};
  /// Made when they are first asked for.
  mutable std::shared_ptr<const LabelStyles> styles_;
};

/// A click with Ctrl or Shift held changes the selection by what is clicked, and a plain one replaces it.
ObjectTable::Pick pickFor(Qt::KeyboardModifiers modifiers);

}  // namespace lamina::ui
