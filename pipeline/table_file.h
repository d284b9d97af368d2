#pragma once

#include <filesystem>
#include <string>

#include "core/box.h"
#include "ops/summary.h"

namespace lamina {

/// Adds the rows that a step found in one volume to `all`, behind columns `t` and `c` unless `part` has its
/// own. Every part has the same columns.
void appendRows(Table& all, const Table& part, Index t, Index c);

/// Quoted where it must be. A spreadsheet takes a cell that begins with one of = + - @ for a formula, even
/// within quotes, so an apostrophe goes before those.
std::string csvField(std::string text);

/// A header, then a line for each row. Numbers read back exactly, and have decimal points in any locale.
/// A spreadsheet splits what is pasted into it at tabs, not at commas.
std::string tableToCsv(const Table& table, char separator = ',');
/// Throws Error, also if the file exists and `overwrite` is false.
void saveTable(const Table& table, const std::filesystem::path& path, bool overwrite);

}  // namespace lamina
