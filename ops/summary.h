#pragma once

#include <string>
#include <utility>
#include <vector>

namespace lamina {

/// Named columns of numbers, all of one length.
struct Table {
  struct Column {
    std::string name{};
    std::vector<double> values{};
  };
  std::vector<Column> columns{};

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }
};

/// What a step finds out about its whole input before it can compute any part of its result.
struct Summary {
  /// For the user too, such as {"threshold", 108}.
  std::vector<std::pair<std::string, double>> values{};
  Table table{};
};

}  // namespace lamina
