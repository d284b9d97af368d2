#include "pipeline/cluster/blocks.h"

#include <chrono>

#include "core/text.h"
#include "io/file_error.h"
#include "io/zarr/draft.h"
#include "pipeline/batch/inputs.h"
#include "pipeline/batch/run_item.h"
#include "pipeline/cluster/block_export.h"
#include "pipeline/cluster/draft.h"
#include "pipeline/export.h"
#include "pipeline/table_file.h"

namespace lamina::cluster {
namespace {

Error inputHasChanged(const batch::Item& item) {
  return io::fileError(item.input, "this or a file of the recipe has changed since the tasks were made. ",
                       "Give the command again.");
}

Index budgetForBlocks(Backend& backend, const Graph& graph, std::optional<Index> wanted_bytes) {
  try {
    return budgetForExport(backend, graph, wanted_bytes);
  } catch (const OutOfMemory&) {
    // That is for whole slices, and bands of them may still fit.
    const Index budget_bytes = wanted_bytes ? *wanted_bytes : backend.defaultBudgetBytes();
    checkBudgetForBands(backend, graph, budget_bytes);
    return budget_bytes;
  }
}

/// Each summary falls to one block, and in their order. Unless a later step drops volumes, that is the block
/// which needs it anyway.
std::vector<Coverage> coveragesWithin(Range planes, const BoundStep& step, Index all_planes) {
  const Shape& shape = step.result->info.shape;
  std::vector<Coverage> coverages = coveragesOf(step);
  std::erase_if(coverages, [&](const Coverage& coverage) {
    const Index volume = coverage.t.value_or(0) * shape.c + coverage.c.value_or(0);
    return !planes.contains(volume * all_planes / (shape.t * shape.c));
  });
  return coverages;
}

/// Fills in the findings, the warnings and the table of `record`, and returns the table's rows.
std::string summarizeBlock(Evaluator& evaluator, const Submission& submission, const Graph& graph,
                           BlockRecord& record, const Job& job) {
  Table last_table;
  for (std::size_t i = 0; i < graph.steps.size(); ++i) {
    const std::vector<Coverage> coverages =
        coveragesWithin(record.planes, graph.steps[i], submission.shape.planes());
    record.findings.push_back(
        batch::findingsOf(evaluator, submission.batch.settings.recipe, graph, i, coverages, job));
    Table table;
    for (const Coverage& coverage : coverages) {
      const std::shared_ptr<const Summary> summary = summaryOf(evaluator, graph.steps[i], coverage, job);
      if (!summary->warning.empty())
        record.work.warnings.push_back(concat(graph.steps[i].result->title, ": ", summary->warning));
      if (!summary->table.columns.empty())
        appendRows(table, summary->table, coverage.t.value_or(0), coverage.c.value_or(0));
    }
    if (table.columns.empty()) continue;
    last_table = std::move(table);
    record.table_step = static_cast<Index>(i);
  }
  return record.table_step < 0 ? ""
                               : batch::takeTable(last_table, graph.steps[record.table_step], record.work);
}

/// Otherwise some blocks may be from before a change, and some from after.
void checkUnchanged(const batch::Batch& batch, const Job& job) {
  const batch::Item& item = batch.items.at(0);
  const batch::Inputs now = findInputs({.inputs = {item.input}, .sequences = true}, batch.settings, job);
  if (now.found.empty() || now.found[0].stamp != item.stamp ||
      batch::stampOfSideFiles(batch.settings.recipe, job) != batch.side_files_stamp) {
    throw inputHasChanged(item);
  }
}

Error planesAreMissing(const Submission& submission, const std::vector<Range>& missing) {
  std::string message =
      concat(countIn(missing), " of ", submission.shape.planes(), " planes are not written.");
  for (Index task = 0; task < std::ssize(submission.tasks); ++task) {
    const std::string failure = outcomeOf(submission, task).value_or("");
    if (!failure.empty()) return Error(concat(message, " Task ", task, " failed: ", failure));
  }
  return Error(message);
}

/// Adds what the blocks have found to `record`, as one machine would have it, and returns the table's rows.
std::string mergeBlocks(const Draft& draft, const std::vector<BlockRecord>& blocks, batch::Record& record) {
  const auto warn = [&record](const std::string& warning) {
    if (std::ranges::count(record.warnings, warning) == 0) record.warnings.push_back(warning);
  };
  for (std::size_t step = 0; step < blocks.front().findings.size(); ++step) {
    for (const BlockRecord& block : blocks)
      std::ranges::copy(block.findings.at(step), std::back_inserter(record.findings));
  }
  record.device = blocks.front().work.device;
  record.device_description = blocks.front().work.device_description;
  const Index table_step = std::ranges::max_element(blocks, {}, &BlockRecord::table_step)->table_step;
  std::string rows;
  for (const BlockRecord& block : blocks) {
    record.seconds += block.work.seconds;
    std::ranges::for_each(block.work.warnings, warn);
    if (block.work.device != record.device) warn("Some blocks were made on a GPU and some on a CPU.");
    if (block.table_step != table_step) continue;
    record.columns = block.work.columns;
    record.flat = block.work.flat;
    record.rows += block.work.rows;
    if (record.unit.empty()) record.unit = block.work.unit;
    if (block.work.rows > 0) rows += draft.rowsOf(block.planes);
  }
  return rows;
}

void publishImage(const Submission& submission, const Draft& draft, const Job& job) {
  const batch::Batch& batch = submission.batch;
  const batch::Item& item = batch.items.at(0);
  const auto [blocks, missing] = draft.survey();
  if (!missing.empty()) throw planesAreMissing(submission, missing);
  checkUnchanged(batch, job);

  const batch::OpenedItem opened = openItem(batch, item, job);
  batch::Record record{.warnings = opened.warnings, .input_warning = opened.input_warning};
  const std::string rows = mergeBlocks(draft, blocks, record);
  std::vector<Interval> ranges(submission.shape.c, io::zarr::kNoValues);
  for (const BlockRecord& block : blocks)
    std::ranges::transform(ranges, block.ranges, ranges.begin(), io::zarr::unite);
  const NodePtr result = opened.graph.result();
  io::zarr::ImageWriter(io::zarr::sinkIntoDraft(draft.image()), result->info, batch.settings.compress)
      .describe(ranges, opened.recipe_json);
  record.finished = batch::timeNow();
  saveRecord(batch, item, record, rows, draft.image());
}

}  // namespace

void writeBlocks(const Submission& submission, const Share& share, const std::shared_ptr<Backend>& backend,
                 Index host_bytes, const std::function<void(Range)>& written, const Job& job) {
  const batch::Batch& batch = submission.batch;
  const batch::Item& item = batch.items.at(0);
  if (standingOf(batch, item).state == batch::State::Done) return;
  const Graph graph = openItem(batch, item, job).graph;
  const NodePtr result = graph.result();
  if (result->info.shape != submission.shape) throw inputHasChanged(item);

  const Draft draft(submission);
  Evaluator evaluator(backend, budgetForBlocks(*backend, graph, submission.memory_bytes));
  io::zarr::ImageWriter writer(io::zarr::sinkIntoDraft(draft.image()), result->info, batch.settings.compress);
  for (const Range planes : share) {
    if (draft.recordOf(planes)) continue;
    const auto start = std::chrono::steady_clock::now();
    exportPlanes(evaluator, *result, planes, writer, host_bytes, job);
    BlockRecord record{.planes = planes,
                       .ranges = writer.flush(),
                       .work = {.device = backend->name(), .device_description = backend->description()}};
    const std::string rows = summarizeBlock(evaluator, submission, graph, record, job.silent());
    std::ranges::move(evaluator.takeRemarks(), std::back_inserter(record.work.warnings));
    record.work.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    checkSideFiles(batch, job);
    draft.save(record, rows);
    written(planes);
  }
}

void assembleBlocks(const Submission& submission, const Job& job) {
  const batch::Item& item = submission.batch.items.at(0);
  const Draft draft(submission);
  try {
    if (standingOf(submission.batch, item).state != batch::State::Done) publishImage(submission, draft, job);
    draft.discard();
  } catch (const Error& error) {
    failItem(submission.batch, item, error.what());
  }
}

}  // namespace lamina::cluster
