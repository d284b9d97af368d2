#pragma once

#include "pipeline/batch/report.h"

namespace lamina::batch {

/// The rows of all items that are done, one item at a time, so that it may be larger than memory. It has
/// every column that any has.
void writeTable(const Batch& batch, const Report& report, const std::filesystem::path& path);
/// A row for each item, or for each of its volumes, with its state and the values that its steps found.
void writeSummary(const Batch& batch, const Report& report, const std::filesystem::path& path);

}  // namespace lamina::batch
