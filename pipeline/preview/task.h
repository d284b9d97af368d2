#pragma once

#include "io/save.h"
#include "pipeline/evaluator.h"
#include "pipeline/preview/reports.h"

namespace lamina::preview {

/// Work on the whole of the stack that a request shows.
struct Task {
  enum class Kind : std::uint8_t { Save, Tabulate };

  Kind kind = Kind::Save;
  std::shared_ptr<const Request> request{};
  std::filesystem::path path{};
  io::SaveOptions options{};
  bool cancelled = false;
};

/// Gives the table, or null for a save. Throws as the evaluator does.
std::shared_ptr<const Table> carryOut(const Task& task, Evaluator& evaluator, const Job& job);

}  // namespace lamina::preview
