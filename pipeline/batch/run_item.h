#pragma once

#include <memory>

#include "ops/backend.h"
#include "pipeline/batch/record.h"
#include "pipeline/findings.h"

namespace lamina::batch {

/// Does one item of a batch whose folder is prepared, whatever its standing, and saves its record. Any number
/// of threads and processes may run different items at once, while they hold a FolderLock.
///
/// A failure of the input, of a step or of saving is in the record. Only these are thrown, and leave the old
/// record: Cancelled; DeviceError and OutOfMemory, after which another device may succeed; and Error if the
/// record itself cannot be written.
Record runItem(const Batch& batch, const Item& item, const std::shared_ptr<Backend>& backend,
               std::optional<Index> memory_bytes = {}, const Job& job = {});

/// Saves a record that says that the item has failed.
Record failItem(const Batch& batch, const Item& item, std::string failure);

// The parts of runItem(), for an item that several processes share.

struct OpenedItem {
  Graph graph{};
  /// What the reader and the steps have to say.
  std::vector<std::string> warnings{};
  /// To be kept in the result.
  std::string recipe_json{};
  /// As Record::input_warning.
  std::string input_warning{};
};
OpenedItem openItem(const Batch& batch, const Item& item, const Job& job);

/// The values in those summaries of one step.
std::vector<Finding> findingsOf(Evaluator& evaluator, const Recipe& recipe, const Graph& graph,
                                std::size_t step, const std::vector<Coverage>& coverages, const Job& job);
/// Describes the table of `step` in `record`, and returns its rows.
std::string takeTable(const Table& table, const BoundStep& step, Record& record);

}  // namespace lamina::batch
