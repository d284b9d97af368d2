#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace lamina {

/// Named columns, all of one length.
struct Table {
  struct Column {
    std::string name{};
    std::vector<double> values{};
    /// If there are any, the column holds text: each value is the place of a word here.
    std::vector<std::string> words{};
  };
  std::vector<Column> columns{};

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
};

/// A label, and the one that takes its place.
struct LabelChange {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

/// What a step finds out about a whole volume, or more.
struct Summary {
  /// For the user too, such as {"threshold", 108}.
  std::vector<std::pair<std::string, double>> values{};
  Table table{};
  /// For a step that renumbers objects, in order of `from`.
  std::vector<LabelChange> changes{};
  /// For the user: what the step was asked to do and could not. See Plan::mayWarn.
  std::string warning{};

  std::size_t bytes() const {
    return table.rows() * table.columns.size() * sizeof(double) + changes.size() * sizeof(LabelChange);
  }
};

}  // namespace lamina
