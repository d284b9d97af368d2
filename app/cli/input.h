#pragma once

#include <filesystem>

#include "app/cli/console.h"
#include "io/dataset.h"

namespace lamina::cli {

/// Wherever a stack is read.
struct InputOptions {
  std::filesystem::path path{};
  Index series = 0;
  io::OpenOptions open{};
  /// Otherwise the user is told if there are other series.
  bool series_chosen = false;
};

/// Tells the user the reader's warnings. Throws UsageError if the series is not there.
io::Dataset openInput(const InputOptions& options, Console& console, const Job& job);

}  // namespace lamina::cli
