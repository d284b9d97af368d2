#include "pipeline/table_file.h"

#include <algorithm>

#include "core/text.h"
#include "io/atomic_file.h"

namespace lamina {
namespace {

Table::Column& columnNamed(Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.columns, name, &Table::Column::name);
  return found != table.columns.end() ? *found : table.columns.emplace_back(Table::Column{name});
}

}  // namespace

std::string csvField(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

void appendRows(Table& all, const Table& part, Index t, Index c) {
  const std::size_t rows = all.rows() + part.rows();
  columnNamed(all, "t");
  columnNamed(all, "c");
  for (const Table::Column& column : part.columns) {
    Table::Column& longer = columnNamed(all, column.name);
    const std::size_t first_new = longer.values.size();
    longer.values.insert(longer.values.end(), column.values.begin(), column.values.end());
    if (longer.words == column.words) continue;
    for (std::size_t row = first_new; row < rows; ++row) longer.values[row] += std::ssize(longer.words);
    longer.words.insert(longer.words.end(), column.words.begin(), column.words.end());
  }
  // These are full already where the part has its own.
  columnNamed(all, "t").values.resize(rows, static_cast<double>(t));
  columnNamed(all, "c").values.resize(rows, static_cast<double>(c));
}

std::string tableToCsv(const Table& table, char separator) {
  std::string csv;
  const auto add_line = [&](const auto& field_of) {
    for (const Table::Column& column : table.columns) {
      csv += field_of(column);
      csv += &column == &table.columns.back() ? '\n' : separator;
    }
  };
  add_line([](const Table::Column& column) { return csvField(column.name); });
  for (std::size_t row = 0; row < table.rows(); ++row) {
    add_line([row](const Table::Column& column) {
      const double value = column.values.at(row);
      return column.words.empty() ? formatNumber(value)
                                  : csvField(column.words.at(static_cast<std::size_t>(value)));
    });
  }
  return csv;
}

void saveTable(const Table& table, const std::filesystem::path& path, bool overwrite) {
  io::writeTextFile(path, tableToCsv(table), overwrite);
}

}  // namespace lamina
