#include "app/cli/batch.h"

#include "app/cli/work.h"
#include "core/text.h"
#include "io/opening.h"
#include "io/save.h"
#include "io/utf8_path.h"

namespace lamina::cli {
namespace {

std::string timeLeftOf(const batch::Progress& progress) {
  const bool known = progress.seconds_left && progress.finished < progress.total;
  return known ? ", " + batch::describeTimeLeft(progress.seconds_left.value_or(0)) : "";
}

void printPlan(const batch::Batch& batch, const batch::Report& report, Console& console) {
  Facts lines;
  Index due = 0;
  for (const batch::Item& item : batch.items) {
    const std::string output = batch.outputOf(item);
    due += item.due.empty() ? 0 : 1;
    lines.emplace_back(item.title(), !item.failure.empty() ? "cannot be read: " + item.failure
                                     : item.due.empty()    ? "up to date"
                                                           : concat("to do (", item.due, ")",
                                                                 output.empty() ? "" : ": ", output));
  }
  for (const auto& [name, reason] : batch.skipped) lines.emplace_back(name, "left out: " + reason);
  console.printFacts(lines);
  const Index unreadable = std::ssize(batch.items) - due - report.counts.done;
  console.print(concat(due, " to do, ", report.counts.done, " up to date",
                       unreadable > 0 ? concat(", ", unreadable, " unreadable") : "",
                       ". Nothing was written.\n"));
}

}  // namespace

std::string parseFormat(std::string_view text) {
  const std::string name = lowerCase(text.substr(text.starts_with('.') ? 1 : 0));
  std::vector<std::string> names;
  for (const io::WritableFormat& format : io::writableFormats()) names.push_back(format.suffix.substr(1));
  if (std::ranges::count(names, name) > 0) return "." + name;
  throw UsageError(concat("There is no format '", text, "'. ", suggestAmong(name, names)));
}

batch::Batch planBatch(const BatchOptions& options, Console& console, const std::stop_token& stop) {
  if (options.recipe.empty() && options.steps.empty() && options.suffix.empty())
    throw UsageError("Say what to do with the files: give --recipe or --step, or --format to convert them.");
  batch::Selection selection{.recursive = options.recursive, .sequences = options.sequences};
  for (const std::string& input : options.inputs) {
    if (input.empty()) throw UsageError("The name of an input is empty.");
    selection.inputs.push_back(io::pathFromUtf8(input));
  }
  if (options.reading.series_chosen) selection.series = options.reading.series;
  batch::Settings settings{.recipe = recipeOf(options.recipe, options.steps),
                           .open = options.reading.open,
                           .folder = options.folder,
                           .compress = options.compress,
                           .overwrite = options.work.overwrite};
  if (options.tables_only || !options.suffix.empty()) settings.suffix = options.suffix;
  batch::Batch batch = batch::planBatch(selection, settings, console.job(stop));
  for (const std::string& note : batch.notes) console.tell("note", note);
  return batch;
}

batch::Crew crewFor(const batch::Batch& batch, const WorkOptions& work) {
  const bool only_converts = batch.settings.recipe.steps.empty() && work.device == app::Device::Auto;
  batch::Crew crew = app::crewFor(only_converts ? app::Device::Cpu : work.device);
  crew.memory_bytes = work.memory_bytes;
  return crew;
}

void tellWarnings(const batch::Item& item, const batch::Record& record, Console& console) {
  for (const std::string& warning : record.warnings)
    console.tell("warning", concat(item.title(), ": ", warning));
}

batch::Observer observerFor(const batch::Batch& batch, Console& console) {
  batch::Observer observer;
  observer.advanced = [bar = console.job()](const batch::Progress& progress) {
    bar.report(concat(progress.finished, "/", progress.total, timeLeftOf(progress)), progress.fraction);
  };
  observer.finished = [&batch, &console](std::size_t place, const batch::Record& record,
                                         const batch::Progress& progress) {
    const std::string title = batch.items[place].title();
    console.tell(concat(progress.finished, "/", progress.total),
                 concat(title, record.failure.empty() ? " is done" : " failed", timeLeftOf(progress)));
    if (!record.failure.empty()) console.tell("error", record.failure);
    tellWarnings(batch.items[place], record, console);
  };
  observer.warned = [&console](const std::string& warning) { console.tell("warning", warning); };
  return observer;
}

void concludeBatch(const batch::Batch& batch, const batch::Report& report, bool json, Console& console) {
  const std::filesystem::path& folder = batch.settings.folder;
  for (const std::string& warning : report.warnings) console.tell("warning", warning);
  console.print(json ? reportToJson(batch, report, false)
                     : concat(describe(report.counts), ". The results are in ", io::toUtf8(folder), ".\n"));
  if (report.complete()) return;
  const auto titles = [&](batch::State state, std::string_view ending) {
    std::vector<std::string> found;
    for (std::size_t i = 0; i < batch.items.size(); ++i) {
      if (report.standings[i].state == state) found.push_back(batch.items[i].title());
    }
    return found.empty() ? "" : concat(io::listBriefly(found), ending);
  };
  throw Error(concat(
      titles(batch::State::Failed, concat(" failed: see ", io::toUtf8(folder / batch::kReportName), ". ")),
      titles(batch::State::Pending, " did not run. "),
      "The same 'batch' command does only what is missing."));
}

void runBatch(const BatchOptions& options, Console& console, const std::stop_token& stop) {
  const batch::Batch batch = planBatch(options, console, stop);
  if (options.dry_run) {
    const batch::Report report = reportOn(batch);
    if (options.json) {
      console.print(reportToJson(batch, report, false));
    } else {
      printPlan(batch, report, console);
    }
    return checkFolder(batch);
  }
  const batch::Report report =
      batch::runBatch(batch, crewFor(batch, options.work), observerFor(batch, console), stop);
  if (stop.stop_requested()) {
    console.tell("note", concat(describe(report.counts), ". The same command does only what is missing."));
    throw Cancelled();
  }
  concludeBatch(batch, report, options.json, console);
}

}  // namespace lamina::cli
