#include "app/cli/cluster.h"
#include "app/cli/work.h"
#include "core/text.h"
#include "cpu/host_memory.h"
#include "io/opening.h"
#include "pipeline/cluster/blocks.h"
#include "pipeline/cluster/stages.h"

namespace lamina::cli {
namespace {

void workOnItems(const batch::Batch& batch, const cluster::Share& share, const WorkOptions& work,
                 Console& console, const std::stop_token& stop) {
  std::vector<std::size_t> places;
  for (const Range run : share) {
    for (Index place = run.begin; place < run.end; ++place) places.push_back(place);
  }
  std::vector<std::string> failed;
  batch::Observer observer = observerFor(batch, console);
  observer.finished = [&, tell = observer.finished](std::size_t place, const batch::Record& record,
                                                    const batch::Progress& progress) {
    tell(place, record, progress);
    if (!record.failure.empty()) failed.push_back(batch.items[place].title());
  };
  runItems(batch, places, crewFor(batch, work), observer, stop);
  if (stop.stop_requested()) throw Cancelled();
  if (!failed.empty()) throw Error(concat(io::listBriefly(failed), " failed."));
}

void workOnBlocks(const cluster::Submission& submission, const cluster::Share& share, const WorkOptions& work,
                  Console& console, const std::stop_token& stop) {
  // The CPU's own budget takes half.
  const Index spare_bytes = cpu::usableMemoryBytes() / 4;
  const Index host_bytes = std::min(spare_bytes, work.memory_bytes.value_or(spare_bytes));
  const auto tell = [&](Range planes) {
    console.tell("note", concat("Planes ", planes.begin, ":", planes.end, " are written."));
  };
  computeOnDevice(work, console, app::startBackend, [&](const std::shared_ptr<Backend>& backend) {
    writeBlocks(submission, share, backend, host_bytes, tell, console.job(stop));
  });
}

}  // namespace

void runClusterTask(const std::filesystem::path& folder, Index task, Console& console,
                    const std::stop_token& stop) {
  const cluster::Submission submission = cluster::loadSubmission(folder);
  const WorkOptions work{app::parseDevice(submission.device).value_or(app::Device::Auto),
                         submission.memory_bytes};
  runTask(submission, task, [&](const cluster::Share& share) {
    const Index budget_bytes =
        work.memory_bytes.value_or(app::startBackend(app::Device::Cpu)->defaultBudgetBytes());
    console.tell("note", concat("Task ", task, " has ", formatBytes(cpu::usableMemoryBytes()),
                                " of memory. Its budget on the CPU is ", formatBytes(budget_bytes), "."));
    if (submission.split == cluster::Split::Blocks)
      return workOnBlocks(submission, share, work, console, stop);
    workOnItems(submission.batch, share, work, console, stop);
  });
}

void gatherClusterTasks(const std::filesystem::path& folder, bool json, Console& console,
                        const std::stop_token& stop) {
  const cluster::Submission submission = cluster::loadSubmission(folder);
  const batch::Report report = gatherTasks(submission, console.job(stop));
  for (std::size_t i = 0; i < report.standings.size(); ++i) {
    const batch::Record& record = report.standings[i].record;
    if (!record.failure.empty()) console.tell("error", record.failure);
    tellWarnings(submission.batch.items[i], record, console);
  }
  concludeBatch(submission.batch, report, json, console);
}

}  // namespace lamina::cli
