#include <limits>

#include "app/cli/cluster.h"
#include "app/cli/json.h"
#include "core/text.h"
#include "io/system.h"
#include "io/utf8_path.h"
#include "pipeline/cluster/dealing.h"
#include "pipeline/cluster/stages.h"

namespace lamina::cli {
namespace {

using cluster::Split;
using cluster::Submission;

/// With the format that the split implies.
BatchOptions fittedTo(const ClusterOptions& cluster, BatchOptions options) {
  const std::optional<Index> budget_bytes = options.work.memory_bytes;
  const std::optional<Index> granted_bytes = cluster.resources.memory_bytes;
  const bool on_cpu = options.work.device == app::Device::Cpu ||
                      (options.work.device == app::Device::Auto && cluster.resources.gpus.empty());
  if (on_cpu && budget_bytes && granted_bytes && *budget_bytes >= *granted_bytes) {
    throw UsageError(
        "--memory is a task's budget, and must be less than its --slurm-memory. Leave it out, and it is half "
        "of that.");
  }
  if (cluster.split != Split::Blocks) return options;
  if (options.tables_only || (!options.suffix.empty() && options.suffix != ".ome.zarr")) {
    throw UsageError(
        concat("--split blocks makes an OME-Zarr, which many tasks can write at once. Leave out ",
               options.tables_only ? "--tables-only" : "--format", ", or give --split files."));
  }
  options.suffix = ".ome.zarr";
  return options;
}

cluster::slurm::Jobs jobsOf(const Submission& submission) {
  const std::string program = io::toUtf8(io::system::executablePath());
  const std::string folder = io::toUtf8(submission.batch.settings.folder);
  return {.name = submission.name,
          .tasks = std::ssize(submission.tasks),
          .task_command = {program, "cluster", "task", folder},
          .gather_command = {program, "cluster", "gather", folder},
          .logs = submission.ownFolder()};
}

/// `verb` is what has become of the tasks. `ids` are empty unless Slurm has them.
void printSubmission(const Submission& submission, const cluster::slurm::JobIds& ids, std::string_view verb,
                     bool json, Console& console) {
  Index work = 0;
  for (const cluster::Share& share : submission.tasks) work += cluster::countIn(share);
  const bool by_files = submission.split == Split::Files;
  const Index total = by_files ? std::ssize(submission.batch.items) : submission.shape.planes();
  if (json) {
    return console.print(jsonText({{"split", nameOf(submission.split)},
                                   {"tasks", submission.tasks.size()},
                                   {"to_do", work},
                                   {"total", total},
                                   {"array_job", textOrNull(ids.array)},
                                   {"gather_job", textOrNull(ids.gather)}}));
  }
  console.print(concat(verb, " ", submission.tasks.size(), submission.tasks.size() == 1 ? " task" : " tasks",
                       ids.array.empty() ? "" : " as job " + ids.array, ", for ", work, " of ", total,
                       by_files ? " stacks." : " planes.",
                       ids.gather.empty() ? "" : concat(" Job ", ids.gather, " will gather the results."),
                       "\n"));
}

void submitBatch(const BatchOptions& options, const ClusterOptions& cluster, Console& console,
                 const std::stop_token& stop) {
  const Job job = console.job(stop);
  // What is left to do is not known while tasks are at it.
  cluster::checkNothingQueued(options.folder, job);
  const auto most_tasks = [&] {
    return cluster.slurm ? cluster::slurm::mostTasks(job) : std::numeric_limits<Index>::max();
  };
  cluster::Division division =
      cluster::divide(planBatch(options, console, stop), cluster.split.value_or(Split::Files), cluster.tasks,
                      most_tasks, job);
  Submission& submission = division.submission;
  const std::vector<batch::Item>& items = submission.batch.items;
  for (const std::string& note : division.notes) console.tell("note", note);
  for (const batch::Item& item : items) {
    if (!item.failure.empty()) console.tell("warning", item.failure);
  }
  if (options.dry_run) {
    checkFolder(submission.batch);
    return printSubmission(submission, {}, "Would make", options.json, console);
  }

  submission.on_slurm =
      cluster.slurm && std::ranges::any_of(items, [](const batch::Item& item) { return !item.due.empty(); });
  for (const char* device : {"auto", "cpu", "cuda"}) {
    if (app::parseDevice(device) == options.work.device) submission.device = device;
  }
  submission.memory_bytes = options.work.memory_bytes;
  cluster::slurm::JobIds ids;
  const auto start = [&] {
    if (submission.on_slurm) ids = submit(jobsOf(submission), cluster.resources, job);
  };
  install(submission, start, job);
  printSubmission(submission, ids, cluster.slurm ? "Submitted" : "Prepared", options.json, console);
  if (submission.on_slurm) {
    console.tell("note", "To follow them, give the folder to 'lamina-cli cluster status'.");
  } else if (cluster.slurm) {
    // The tables are not worth a place in the queue.
    const batch::Report report = gatherTasks(submission, job);
    if (!report.complete()) throw Error(concat("Of the stacks, ", describe(report.counts), "."));
    console.tell("note", "All is up to date.");
  }
}

}  // namespace

void startBatch(const BatchOptions& options, const ClusterOptions& cluster, Console& console,
                const std::stop_token& stop) {
  if (cluster.slurm || cluster.prepare)
    return submitBatch(fittedTo(cluster, options), cluster, console, stop);
  if (cluster.split || cluster.tasks)
    throw UsageError(concat(cluster.split ? "--split" : "--tasks", " goes with --slurm or --prepare."));
  cluster::checkNothingQueuedIfKnown(options.folder, console.job(stop));
  runBatch(options, console, stop);
}

}  // namespace lamina::cli
