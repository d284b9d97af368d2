#pragma once

#include "pipeline/batch/record.h"

namespace lamina::batch {

inline constexpr std::string_view kTableName = "table.csv";
inline constexpr std::string_view kSummaryName = "summary.csv";
inline constexpr std::string_view kReportName = "report.txt";
inline constexpr std::string_view kJsonReportName = "report.json";

struct Counts {
  Index done = 0;
  /// Those of `done` that were up to date when the batch was planned.
  Index reused = 0;
  Index failed = 0;
  Index pending = 0;
};

/// Where a whole batch stands.
struct Report {
  /// One for each item.
  std::vector<Standing> standings{};
  Counts counts{};
  /// For the user, about the results as a whole.
  std::vector<std::string> warnings{};
  bool has_table = false;

  bool complete() const { return counts.failed == 0 && counts.pending == 0; }
};

/// Reads the records, and writes nothing.
Report reportOn(const Batch& batch);
/// Also saves the tables and the reports, of as much as is done. One process at a time may call it.
Report gather(const Batch& batch);

/// One object: on one line, or indented.
std::string reportToJson(const Batch& batch, const Report& report, bool indented);
std::string reportToText(const Batch& batch, const Report& report);
/// "9 done (3 of them earlier), 1 failed".
std::string describe(const Counts& counts);
/// "done", "failed" or "pending".
std::string_view nameOf(State state);

}  // namespace lamina::batch
