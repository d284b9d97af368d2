#include "pipeline/cluster/stages.h"

#include <set>

#include "io/file_error.h"
#include "io/file_lock.h"
#include "io/writing.h"
#include "pipeline/batch/store.h"
#include "pipeline/cluster/blocks.h"
#include "pipeline/cluster/draft.h"
#include "pipeline/cluster/slurm.h"

namespace lamina::cluster {
namespace {

/// Throws `refusal` if another process has the lock.
void lockOrRefuse(io::FileLock& lock, const std::filesystem::path& path, const Error& refusal) {
  io::explainWriteFailure(path, [&] {
    create_directories(path.parent_path());
    if (!lock.tryLock(path, io::FileLock::Kind::Exclusive)) throw refusal;
  });
}

/// `work` returns its failure, or throws it. A stage that is stopped leaves no outcome, like one that is
/// killed.
void withOutcome(const Submission& submission, Stage stage, const std::function<std::string()>& work) {
  forgetOutcome(submission, stage);
  std::string failure;
  try {
    failure = work();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    saveOutcome(submission, stage, error.what());
    throw;
  }
  saveOutcome(submission, stage, failure);
}

std::vector<std::string> queuedJobsOf(const std::filesystem::path& folder, const Job& job) {
  const std::optional<Submission> last = findSubmission(folder);
  if (!last || !last->on_slurm) return {};
  std::set<std::string> queued;
  for (const slurm::QueueEntry& entry : slurm::queueOf(last->name, job)) {
    if (!entry.ended()) queued.insert(entry.id);
  }
  return {queued.begin(), queued.end()};
}

void refuseIfQueued(const std::filesystem::path& folder, const std::vector<std::string>& queued) {
  if (queued.empty()) return;
  throw io::fileError(folder, "its jobs are still in the queue, so nothing is begun. Wait for them with ",
                      "'lamina-cli cluster status --wait', or end them with 'scancel ", join(queued, " "),
                      "'.");
}

}  // namespace

void checkNothingQueued(const std::filesystem::path& folder, const Job& job) {
  refuseIfQueued(folder, queuedJobsOf(folder, job));
}

void checkNothingQueuedIfKnown(const std::filesystem::path& folder, const Job& job) {
  std::vector<std::string> queued;
  try {
    queued = queuedJobsOf(folder, job);
  } catch (const Error&) {
    return;
  }
  refuseIfQueued(folder, queued);
}

void install(const Submission& submission, const std::function<void()>& start, const Job& job) {
  const std::filesystem::path& folder = submission.batch.settings.folder;
  prepareFolder(submission.batch);
  io::FileLock turn;
  lockOrRefuse(turn, clusterFolderOf(folder) / "lock",
               io::fileError(folder, "another command is submitting jobs for this folder."));
  checkNothingQueued(folder, job);
  {
    // The first task may start at once, and needs its part in this lock.
    const batch::FolderLock lock(batch::Store(folder), io::FileLock::Kind::Exclusive);
    if (submission.split == Split::Blocks) Draft(submission).dropBrokenRecords();
    saveSubmission(submission);
  }
  start();
}

void runTask(const Submission& submission, Index task, const std::function<void(const Share&)>& work) {
  const std::filesystem::path& folder = submission.batch.settings.folder;
  if (!Range{0, std::ssize(submission.tasks)}.contains(task)) {
    throw UsageError(io::aboutFile(folder, "has no task ", task, ". It has ", submission.tasks.size(),
                                   ", and they count from 0."));
  }
  io::FileLock turn;
  lockOrRefuse(turn, submission.ownFolder() / concat("task-", task, ".lock"),
               io::fileError(folder, "task ", task, " is running already."));
  withOutcome(submission, task, [&] {
    const batch::FolderLock lock(batch::Store(folder), io::FileLock::Kind::Shared);
    // What was gathered does not have this task's work.
    forgetOutcome(submission, std::nullopt);
    work(submission.tasks[task]);
    return std::string();
  });
}

batch::Report gatherTasks(const Submission& submission, const Job& job) {
  batch::Report report;
  const batch::Store store(submission.batch.settings.folder);
  const batch::FolderLock lock(store, io::FileLock::Kind::Exclusive);
  withOutcome(submission, std::nullopt, [&] {
    store.sweep();
    if (submission.split == Split::Blocks) assembleBlocks(submission, job);
    report = gather(submission.batch);
    return report.complete() ? std::string() : concat("Of the stacks, ", describe(report.counts), ".");
  });
  return report;
}

}  // namespace lamina::cluster
