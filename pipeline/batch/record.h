#pragma once

#include <fstream>

#include "pipeline/batch/batch.h"

namespace lamina::batch {

/// A number that a step found, in one volume or for all along an axis that has no index.
struct Finding {
  /// The step's name or else its operation, then the value's: "label.objects".
  std::string name{};
  std::optional<Index> t{};
  std::optional<Index> c{};
  double value = 0;
};

/// What became of the last attempt at an item.
struct Record {
  /// Empty if it succeeded.
  std::string failure{};
  std::vector<std::string> warnings{};
  std::string version = LAMINA_VERSION;
  /// As Backend::name() and Backend::description().
  std::string device{};
  std::string device_description{};
  /// In UTC, as ISO 8601.
  std::string finished{};
  double seconds = 0;
  std::vector<Finding> findings{};
  /// Of its table. There are none if no step makes one.
  std::vector<std::string> columns{};
  Index rows = 0;
  /// Of the lengths in its table.
  std::string unit{};
  /// Whether that is of single planes, whose volumes are areas.
  bool flat = false;
  /// Those of `warnings` that reading the input gave, as one text.
  std::string input_warning{};
};

enum class State : std::uint8_t { Pending, Done, Failed };

/// Where an item stands now.
struct Standing {
  State state = State::Pending;
  /// Unless it is done, why it is to be: "new", "failed before", "input changed", "recipe changed",
  /// "side file changed", "options changed", "result missing" or "result changed".
  std::string reason{};
  /// Empty if it is pending.
  Record record{};
};

/// A record that is damaged counts as none. Throws Error for one of a newer format.
Standing standingOf(const Batch& batch, const Item& item);

/// The input whose results have the item's name, if that is another.
std::optional<std::filesystem::path> rivalOf(const Batch& batch, const Item& item);

/// A stack that an earlier run has made of the item under another name than this run gives it, or nothing.
std::string leftoverOf(const Batch& batch, const Item& item);

/// Gives the record of an item that is done the present places of its input and the side files.
void noteMove(const Batch& batch, const Item& item);

/// Replaces the item's record in one step, and then publishes the stack that was `made`, if any. A kill in
/// between leaves the item pending and the stack where it was. `rows` are lines of CSV.
void saveRecord(const Batch& batch, const Item& item, const Record& record, std::string_view rows = {},
                const std::filesystem::path& made = {});
/// The `rows` of an item that is done.
std::ifstream openRows(const Batch& batch, const Item& item);

/// Now, as Record::finished.
std::string timeNow();

}  // namespace lamina::batch
