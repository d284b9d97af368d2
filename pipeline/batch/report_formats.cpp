#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/batch/report.h"
#include "pipeline/batch/stored_json.h"
#include "pipeline/recipe_json.h"

namespace lamina::batch {
namespace {

constexpr int kReportVersion = 1;

Json itemToJson(const Batch& batch, const Item& item, const Standing& standing) {
  const Record& record = standing.record;
  const bool done = standing.state == State::Done;
  return {{"file", item.name},
          {"input", io::toUtf8(item.input)},
          {"series", item.series},
          {"series_name", textOrNull(item.series_name)},
          {"status", nameOf(standing.state)},
          {"reused", done && item.due.empty()},
          {"reason", textOrNull(standing.state == State::Pending ? standing.reason : item.due)},
          {"output", standing.state == State::Failed ? Json() : textOrNull(batch.outputOf(item))},
          {"error", textOrNull(record.failure)},
          {"warnings", record.warnings},
          {"rows", record.columns.empty() ? Json() : Json(record.rows)},
          {"values", findingsToJson(record.findings)},
          {"version", done ? Json(record.version) : Json()},
          {"device", textOrNull(record.device)},
          {"device_description", textOrNull(record.device_description)},
          {"finished", textOrNull(record.finished)},
          {"seconds", done ? Json(record.seconds) : Json()}};
}

std::string itemToText(const Batch& batch, const Item& item, const Standing& standing) {
  const Record& record = standing.record;
  std::string text =
      concat("  ", item.title(), item.series_name.empty() ? "" : concat(" (", item.series_name, ")"), "\n");
  const auto add = [&text](const auto&... parts) { text += concat("      ", parts..., "\n"); };
  if (standing.state == State::Failed) add(record.failure);
  if (standing.state == State::Pending) add(standing.reason);
  if (standing.state == State::Done) {
    add("From ", io::toUtf8(item.input));
    if (!batch.settings.suffix.empty()) add("Saved as ", batch.outputOf(item));
    if (!record.columns.empty()) add(record.rows, record.rows == 1 ? " row" : " rows", " in the table");
    add(record.finished, ", Lamina ", record.version, ", ", record.device_description, ", ",
        formatNumber(record.seconds, 3), " s");
  }
  for (const std::string& warning : record.warnings) add(warning);
  return text;
}

}  // namespace

std::string_view nameOf(State state) {
  return state == State::Done ? "done" : state == State::Failed ? "failed" : "pending";
}

std::string describe(const Counts& counts) {
  std::string text = concat(counts.done, " done");
  if (counts.reused > 0)
    text += counts.reused == counts.done ? " earlier" : concat(" (", counts.reused, " of them earlier)");
  if (counts.failed > 0) text += concat(", ", counts.failed, " failed");
  if (counts.pending > 0) text += concat(", ", counts.pending, " still to do");
  return text;
}

std::string reportToJson(const Batch& batch, const Report& report, bool indented) {
  const Settings& settings = batch.settings;
  Json options = openOptionsToJson(settings.open);
  options["format"] = settings.suffix.empty() ? Json() : Json(settings.suffix.substr(1));
  options["compress"] = settings.compress;
  Json items = Json::array();
  for (std::size_t i = 0; i < batch.items.size(); ++i)
    items.push_back(itemToJson(batch, batch.items[i], report.standings[i]));
  Json skipped = Json::array();
  for (const auto& [name, reason] : batch.skipped) skipped.push_back({{"file", name}, {"reason", reason}});
  return jsonText({{"lamina_batch_report", kReportVersion},
                   {"version", LAMINA_VERSION},
                   {"written", timeNow()},
                   {"folder", io::toUtf8(settings.folder)},
                   {"recipe", Json::parse(writeRecipeJson(settings.recipe))},
                   {"options", std::move(options)},
                   {"done", report.counts.done},
                   {"reused", report.counts.reused},
                   {"failed", report.counts.failed},
                   {"pending", report.counts.pending},
                   {"table", report.has_table ? Json(kTableName) : Json()},
                   {"notes", batch.notes},
                   {"warnings", report.warnings},
                   {"items", std::move(items)},
                   {"skipped", std::move(skipped)}},
                  indented);
}

std::string reportToText(const Batch& batch, const Report& report) {
  std::string text =
      concat("Batch report of Lamina " LAMINA_VERSION ", ", timeNow(), "\n", describe(report.counts), ".\n");
  const auto section = [&text](std::string_view title, const std::string& lines) {
    if (!lines.empty()) text += concat("\n", title, "\n", lines);
  };
  const auto lines_of = [](const auto& things, const auto& line_of) {
    std::string lines;
    for (const auto& thing : things) lines += concat("  ", line_of(thing), "\n");
    return lines;
  };
  const auto items_in = [&](State state) {
    std::string lines;
    for (std::size_t i = 0; i < batch.items.size(); ++i) {
      if (report.standings[i].state == state) lines += itemToText(batch, batch.items[i], report.standings[i]);
    }
    return lines;
  };
  section("Recipe", lines_of(batch.settings.recipe.steps, formatStep));
  std::string reading;
  const Json options = openOptionsToJson(batch.settings.open);
  for (const auto& option : options.items()) {
    if (option.value().is_string())
      reading += concat("  ", option.key(), ": ", option.value().get<std::string>(), "\n");
  }
  section("Reading",
          reading + (batch.settings.open.allow_partial ? "  Damaged files are read in part.\n" : ""));
  section("Notes", lines_of(batch.notes, std::identity()) + lines_of(report.warnings, std::identity()));
  section("Failed", items_in(State::Failed));
  section("Still to do", items_in(State::Pending));
  section("Done", items_in(State::Done));
  section("Left out",
          lines_of(batch.skipped, [](const Skipped& one) { return concat(one.name, ": ", one.reason); }));
  return text;
}

}  // namespace lamina::batch
