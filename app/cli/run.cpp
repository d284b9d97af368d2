#include <chrono>

#include "app/cli/commands.h"
#include "app/cli/run_report.h"
#include "app/cli/work.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "io/utf8_path.h"
#include "pipeline/export.h"
#include "pipeline/findings.h"
#include "pipeline/lineage.h"
#include "pipeline/recipe_file.h"
#include "pipeline/table_file.h"

namespace lamina::cli {
namespace {

bool samePlace(const std::filesystem::path& one, const std::filesystem::path& other) {
  if (one.empty() || other.empty()) return false;
  std::error_code ignored;
  const std::filesystem::path place =
      std::filesystem::weakly_canonical(std::filesystem::absolute(one), ignored);
  return !place.empty() &&
         place == std::filesystem::weakly_canonical(std::filesystem::absolute(other), ignored);
}

bool isImage(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
  try {
    io::open({path}, {.allow_partial = true});
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// The result may take the input's place, but a table or a recipe never takes a stack's.
void checkSideFiles(const RunOptions& options) {
  std::vector<std::filesystem::path> taken = {options.input.path, options.output};
  for (const std::filesystem::path& path : {options.table, options.save_recipe}) {
    if (path.empty()) continue;
    for (const std::filesystem::path& other : taken) {
      if (!samePlace(path, other)) continue;
      throw UsageError(concat(io::toUtf8(path), " and ", io::toUtf8(other),
                              " are the same file. Give the table and the recipe names of their own."));
    }
    io::checkWritable(path, options.work.overwrite);
    if (isImage(path)) {
      throw UsageError(concat(io::toUtf8(path),
                              " is an image, which a table or a recipe never replaces. Give another name."));
    }
    taken.push_back(path);
  }
}

/// A writer refuses all that it can before it asks for the first volume, and leaves nothing if that fails.
void checkOutput(const std::filesystem::path& path, const StackInfo& info, const io::SaveOptions& options) {
  try {
    io::save(
        path, info, [](Index, Index, const PlaneVisitor&) { throw Cancelled(); }, options);
  } catch (const Cancelled&) {
    return;
  }
}

/// The part of a run that needs a device. It saves nothing until all is computed, so it can be tried again on
/// another. Returns what there is to print.
std::string computeAndSave(const RunOptions& options, const io::SaveOptions& saving, const Recipe& recipe,
                           const Graph& graph, std::shared_ptr<Backend> backend, Console& console,
                           const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  const Index budget_bytes = budgetForExport(*backend, graph, options.work.memory_bytes);
  Evaluator evaluator(std::move(backend), budget_bytes);
  const BoundStep* tabling = options.table.empty() ? nullptr : lastStepWithTable(evaluator, graph, job);
  if (!options.table.empty() && tabling == nullptr) {
    throw UsageError(
        "--table: No step of the recipe makes a table. For single values, such as a threshold, use --json.");
  }

  Table table;
  std::vector<std::string> warnings;
  Json report;
  const auto find = [&] {
    if (tabling != nullptr) table = tableOf(evaluator, *tabling, job);
    warnings = warningsOf(evaluator, *graph.result(), job);
    if (options.json) report = reportRun(recipe, graph, evaluator, job);
  };
  // The image goes first, so that a volume's summary and its voxels come from one reading of the file.
  if (options.output.empty()) {
    computeStack(evaluator, *graph.result(), job);
    find();
  } else {
    exportStack(evaluator, *graph.result(), options.output, saving, job, find);
  }
  report["seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  for (const std::string& warning : warnings) console.tell("warning", warning);
  tellRemarks(evaluator, console);
  if (tabling != nullptr) saveTable(table, options.table, options.work.overwrite);
  return options.json ? jsonText(report) : "";
}

}  // namespace

void run(const RunOptions& options, Console& console, std::stop_token stop,
         const BackendStarter& start_backend) {
  const Job job = console.job(std::move(stop));
  const Recipe recipe = recipeOf(options.recipe, options.steps);
  checkSideFiles(options);
  const io::Dataset dataset = openInput(options.input, console, job);
  const Graph graph = bindRecipe(recipe, sourceNode(dataset, options.input.series));
  const NodePtr result = graph.result();
  const io::SaveOptions saving{options.work.overwrite, options.compress,
                               recipeOfResult(recipe, dataset.recipe)};
  if (!options.output.empty()) checkOutput(options.output, result->info, saving);

  tellNotes(recipe, graph, console);
  if (options.output.empty() && options.table.empty() && options.save_recipe.empty() && !options.json) {
    console.tell("note", "The result is not kept. Give -o to save it.");
  }

  WorkOptions work = options.work;
  if (work.device == app::Device::Auto && result == graph.source) work.device = app::Device::Cpu;
  std::string report;
  computeOnDevice(work, console, start_backend, [&](std::shared_ptr<Backend> backend) {
    report = computeAndSave(options, saving, recipe, graph, std::move(backend), console, job);
  });
  if (!options.save_recipe.empty()) saveRecipe(recipe, options.save_recipe, options.work.overwrite);
  console.print(report);
}

}  // namespace lamina::cli
