#pragma once

#include "app/cli/commands.h"
#include "app/crew.h"

// lamina-cli batch.
namespace lamina::cli {

struct BatchOptions {
  /// In UTF-8.
  std::vector<std::string> inputs{};
  /// Its path is not used.
  InputOptions reading{};
  WorkOptions work{};
  std::filesystem::path folder{};
  /// As those of RunOptions.
  std::filesystem::path recipe{};
  std::vector<std::string> steps{};
  /// Empty if --format was not given.
  std::string suffix{};
  bool compress = false;
  bool tables_only = false;
  bool recursive = false;
  bool sequences = false;
  bool dry_run = false;
  bool json = false;
};

/// ".ome.tif" for "ome.tif". Throws UsageError.
std::string parseFormat(std::string_view text);

/// Tells the user how the inputs were understood.
batch::Batch planBatch(const BatchOptions& options, Console& console, const std::stop_token& stop);
batch::Crew crewFor(const batch::Batch& batch, const WorkOptions& work);
void tellWarnings(const batch::Item& item, const batch::Record& record, Console& console);
/// Moves the bar, and tells the user of each item as it ends. It refers to both arguments.
batch::Observer observerFor(const batch::Batch& batch, Console& console);
/// Prints the outcome. Throws Error unless all items are done.
void concludeBatch(const batch::Batch& batch, const batch::Report& report, bool json, Console& console);

/// Throws Cancelled once `stop` is requested.
void runBatch(const BatchOptions& options, Console& console, const std::stop_token& stop);

}  // namespace lamina::cli
