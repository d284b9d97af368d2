#include "pipeline/preview/table_rows.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/text.h"

namespace lamina::preview {

const Table::Column* findColumn(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table.columns, name, &Table::Column::name);
  return found == table.columns.end() ? nullptr : &*found;
}

Rows rowsThatPass(const Table& table, const std::vector<Condition>& conditions) {
  Rows rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  for (const Condition& condition : conditions) {
    const Table::Column* column = findColumn(table, condition.column);
    if (column == nullptr || !column->words.empty()) {
      std::vector<std::string> names;
      for (const Table::Column& other : table.columns) {
        if (other.words.empty()) names.push_back(other.name);
      }
      const std::optional<std::string> meant = nearestMatch(condition.column, names);
      throw UsageError(concat("No column of numbers is called '", condition.column, "'.",
                              meant ? concat(" Did you mean '", *meant, "'?") : ""));
    }
    std::erase_if(rows, [&](std::uint32_t row) { return !condition.holdsFor(column->values[row]); });
  }
  return rows;
}

Table pickRows(const Table& table, const Rows& rows) {
  Table part;
  for (const Table::Column& column : table.columns) {
    part.columns.push_back({column.name, {}, column.words});
    std::vector<double>& values = part.columns.back().values;
    values.reserve(rows.size());
    for (const std::uint32_t row : rows) values.push_back(column.values[row]);
  }
  return part;
}

}  // namespace lamina::preview
