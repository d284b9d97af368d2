#pragma once

#include <string_view>

#include "ops/segmentation/conditions.h"
#include "ops/summary.h"

namespace lamina::preview {

/// The places of some of a table's rows.
using Rows = std::vector<std::uint32_t>;

/// Null if the table has none of that name.
const Table::Column* findColumn(const Table& table, std::string_view name);
/// In their order. Throws UsageError if a condition names no column of numbers.
Rows rowsThatPass(const Table& table, const std::vector<Condition>& conditions);
Table pickRows(const Table& table, const Rows& rows);

}  // namespace lamina::preview
