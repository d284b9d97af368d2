#include "pipeline/batch/run_item.h"

#include <chrono>
#include <span>

#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/batch/inputs.h"
#include "pipeline/batch/store.h"
#include "pipeline/export.h"
#include "pipeline/findings.h"
#include "pipeline/lineage.h"
#include "pipeline/recipe_file.h"
#include "pipeline/table_file.h"

namespace lamina::batch {
namespace {

/// The step's name, or else its operation, with a number if a name or an earlier step has taken that.
std::string columnTitleOf(const Recipe& recipe, std::size_t step) {
  if (!recipe.steps[step].name.empty()) return recipe.steps[step].name;
  const std::string& op = recipe.steps[step].op;
  std::string title;
  int use = 0;
  for (const Step& one : std::span(recipe.steps).first(step + 1)) {
    if (one.op != op || !one.name.empty()) continue;
    do {
      title = ++use == 1 ? op : concat(op, "_", use);
    } while (std::ranges::count(recipe.steps, title, &Step::name) > 0);
  }
  return title;
}

}  // namespace

OpenedItem openItem(const Batch& batch, const Item& item, const Job& job) {
  const Recipe& recipe = batch.settings.recipe;
  const io::Dataset dataset = io::open({item.input}, batch.settings.open, job.silent());
  OpenedItem opened{bindRecipe(recipe, sourceNode(dataset, item.series)), dataset.warnings,
                    recipeOfResult(recipe, dataset.recipe), join(dataset.warnings, " ")};
  std::ranges::move(notesOf(recipe, opened.graph), std::back_inserter(opened.warnings));
  return opened;
}

std::vector<Finding> findingsOf(Evaluator& evaluator, const Recipe& recipe, const Graph& graph,
                                std::size_t step, const std::vector<Coverage>& coverages, const Job& job) {
  const std::string prefix = columnTitleOf(recipe, step) + ".";
  std::vector<Finding> findings;
  for (const Coverage& coverage : coverages) {
    const std::shared_ptr<const Summary> summary = summaryOf(evaluator, graph.steps[step], coverage, job);
    for (const auto& [name, value] : summary->values)
      findings.push_back({prefix + name, coverage.t, coverage.c, value});
  }
  return findings;
}

std::string takeTable(const Table& table, const BoundStep& step, Record& record) {
  const Shape& shape = step.result->info.shape;
  record.flat = std::min({shape.z, shape.y, shape.x}) == 1;
  for (const Table::Column& column : table.columns) {
    record.columns.push_back(column.name);
    if (column.name == "unit" && !column.words.empty() && table.rows() > 0)
      record.unit = column.words.front();
  }
  record.rows = static_cast<Index>(table.rows());
  std::string csv = tableToCsv(table);
  csv.erase(0, csv.find('\n') + 1);
  return csv;
}

namespace {

std::string aboutLeftover(const std::string& output) {
  return concat(output, " is from an earlier run, and is left as it was.");
}

Record process(const Batch& batch, const Item& item, const std::shared_ptr<Backend>& backend,
               std::optional<Index> memory_bytes, const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  const Settings& settings = batch.settings;
  const Recipe& recipe = settings.recipe;
  const auto [graph, warnings, recipe_json, input_warning] = openItem(batch, item, job);
  Record record{.warnings = warnings,
                .device = backend->name(),
                .device_description = backend->description(),
                .input_warning = input_warning};
  const NodePtr result = graph.result();

  const Store store(settings.folder);
  const Scratch scratch(store, item.stem);
  const std::string output = batch.outputOf(item);
  const std::filesystem::path made =
      output.empty() ? std::filesystem::path() : scratch.path() / io::pathFromUtf8(output).filename();
  Evaluator evaluator(backend, budgetForExport(*backend, graph, memory_bytes));
  if (output.empty()) {
    computeStack(evaluator, *result, job);
  } else {
    exportStack(evaluator, *result, made, {.compress = settings.compress, .recipe = recipe_json}, job);
  }
  for (std::size_t i = 0; i < recipe.steps.size(); ++i) {
    std::ranges::copy(findingsOf(evaluator, recipe, graph, i, coveragesOf(graph.steps[i]), job.silent()),
                      std::back_inserter(record.findings));
  }
  std::ranges::move(warningsOf(evaluator, *result, job.silent()), std::back_inserter(record.warnings));
  const BoundStep* tabling = lastStepWithTable(evaluator, graph, job.silent());
  const std::string rows =
      tabling != nullptr ? takeTable(tableOf(evaluator, *tabling, job.silent()), *tabling, record) : "";
  std::ranges::move(evaluator.takeRemarks(), std::back_inserter(record.warnings));
  checkSideFiles(batch, job);
  if (const std::string old = leftoverOf(batch, item); !old.empty())
    record.warnings.push_back(aboutLeftover(old));
  record.finished = timeNow();
  record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  saveRecord(batch, item, record, rows, made);
  return record;
}

/// A writer names the unfinished file, and the user knows it by the name that it was to get.
std::string withFinalName(std::string message, const Batch& batch, const Item& item) {
  const Store store(batch.settings.folder);
  const std::string unfinished = io::toUtf8(store.scratchOf(item.stem));
  if (message.starts_with(unfinished))
    message.replace(0, unfinished.size(), io::toUtf8(store.pathOf(item.stem).parent_path()));
  return message;
}

}  // namespace

Record runItem(const Batch& batch, const Item& item, const std::shared_ptr<Backend>& backend,
               std::optional<Index> memory_bytes, const Job& job) {
  if (!item.failure.empty()) return {.failure = item.failure};
  try {
    return process(batch, item, backend, memory_bytes, job);
  } catch (const Cancelled&) {
    throw;
  } catch (const DeviceError&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;
  } catch (const std::bad_alloc&) {
    return failItem(batch, item,
                    "This computer's memory ran out. Close other programs, or give a smaller --memory.");
  } catch (const std::exception& error) {
    return failItem(batch, item, withFinalName(error.what(), batch, item));
  }
}

Record failItem(const Batch& batch, const Item& item, std::string failure) {
  Record record{.failure = std::move(failure), .finished = timeNow()};
  const std::string output = batch.outputOf(item);
  std::error_code ignored;
  if (!output.empty() && exists(Store(batch.settings.folder).pathOf(output), ignored))
    record.warnings.push_back(aboutLeftover(output));
  saveRecord(batch, item, record);
  return record;
}

}  // namespace lamina::batch
