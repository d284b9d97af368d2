#include "pipeline/batch/report.h"

#include <map>

#include "core/text.h"
#include "io/atomic_file.h"
#include "pipeline/batch/store.h"
#include "pipeline/batch/tables.h"

namespace lamina::batch {
namespace {

std::vector<std::string> warningsOn(const Batch& batch, const Report& report) {
  const Store store(batch.settings.folder);
  std::map<std::string, std::string> first_in_unit;
  std::map<bool, std::string> first_by_flatness;
  Index other_records = store.countRecords();
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const Record& record = report.standings[i].record;
    if (!record.unit.empty()) first_in_unit.try_emplace(record.unit, batch.items[i].title());
    if (record.rows > 0 && std::ranges::count(record.columns, "volume") > 0)
      first_by_flatness.try_emplace(record.flat, batch.items[i].title());
    std::error_code ignored;
    if (exists(store.recordOf(batch.items[i].stem), ignored)) --other_records;
  }
  std::vector<std::string> warnings;
  if (first_in_unit.size() > 1) {
    std::vector<std::string> examples;
    examples.reserve(first_in_unit.size());
    for (const auto& [unit, title] : first_in_unit) examples.push_back(concat(unit, " in ", title));
    warnings.push_back(concat("The files are measured in different units: ", join(examples, "; "),
                              ". Mind the table's column 'unit'."));
  }
  if (first_by_flatness.size() > 1) {
    warnings.push_back(concat("The table mixes single planes, such as ", first_by_flatness[true],
                              ", with volumes, such as ", first_by_flatness[false],
                              ". In a plane, 'volume' is an area and 'surface' is a perimeter."));
  }
  if (other_records > 0) {
    warnings.push_back(concat("The folder also holds earlier results of ", other_records,
                              other_records == 1 ? " other stack" : " other stacks",
                              ", which the tables and the report leave out."));
  }
  return warnings;
}

}  // namespace

Report reportOn(const Batch& batch) {
  Report report;
  for (const Item& item : batch.items) {
    const Standing& standing = report.standings.emplace_back(standingOf(batch, item));
    report.counts.done += standing.state == State::Done ? 1 : 0;
    report.counts.reused += standing.state == State::Done && item.due.empty() ? 1 : 0;
    report.counts.failed += standing.state == State::Failed ? 1 : 0;
    report.counts.pending += standing.state == State::Pending ? 1 : 0;
    report.has_table = report.has_table || !standing.record.columns.empty();
  }
  report.warnings = warningsOn(batch, report);
  return report;
}

Report gather(const Batch& batch) {
  Report report = reportOn(batch);
  const Store store(batch.settings.folder);
  // No stem is empty.
  const Scratch scratch(store, "");
  const auto save = [&](std::string_view name,
                        const std::function<void(const std::filesystem::path&)>& write) {
    write(scratch.path() / name);
    store.publish(scratch.path() / name, name, batch.settings.overwrite);
  };
  if (report.has_table) {
    save(kTableName, [&](const auto& path) { writeTable(batch, report, path); });
  } else {
    store.withdraw(kTableName);
  }
  save(kSummaryName, [&](const auto& path) { writeSummary(batch, report, path); });
  save(kReportName, [&](const auto& path) { io::writeTextFile(path, reportToText(batch, report), false); });
  save(kJsonReportName,
       [&](const auto& path) { io::writeTextFile(path, reportToJson(batch, report, true), false); });
  return report;
}

}  // namespace lamina::batch
