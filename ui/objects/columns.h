#pragma once

#include <QString>

#include "core/stack_info.h"
#include "ops/summary.h"

// How a table's columns are shown to people.
namespace lamina::ui {

struct ColumnFace {
  /// Its place in the table.
  std::size_t index = 0;
  /// Below its name: its unit, or the name of its channel.
  QString note{};
  /// The same for all rows, so that the points line up. Nothing for numbers that need an exponent.
  std::optional<int> decimals{};
};

/// With the most telling columns first, and without those that are the same in every row of a volume.
/// `channels` is the stack whose intensities were measured.
std::vector<ColumnFace> facesOf(const Table& table, const StackInfo& channels);
QString textOfCell(const Table::Column& column, const ColumnFace& face, std::size_t row);

}  // namespace lamina::ui
