#include "pipeline/cluster/status.h"

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

#include "core/text.h"
#include "pipeline/batch/report.h"
#include "pipeline/cluster/draft.h"
#include "pipeline/cluster/slurm.h"

namespace lamina::cluster {
namespace {

std::vector<slurm::QueueEntry> entriesOf(const Submission& submission, const Job& job) {
  return submission.on_slurm ? slurm::queueOf(submission.name, job) : std::vector<slurm::QueueEntry>{};
}

/// `entry` is null if Slurm does not know the stage.
StageStatus stageStatusOf(const Submission& submission, Stage stage, const slurm::QueueEntry* entry) {
  StageStatus status;
  std::error_code ignored;
  if (std::filesystem::path log = slurm::logOf(submission.ownFolder(), stage); exists(log, ignored))
    status.log = std::move(log);
  if (entry != nullptr) status.job = stage ? concat(entry->id, "_", *stage) : entry->id;
  if (entry != nullptr && !entry->ended()) {
    status.phase = entry->waits() ? Phase::Waiting : Phase::Running;
    if (entry->waits() && entry->reason != "None") status.reason = entry->reason;
  } else if (const std::optional<std::string> failure = outcomeOf(submission, stage)) {
    status.phase = failure->empty() ? Phase::Done : Phase::Failed;
    status.reason = *failure;
  } else if (submission.on_slurm) {
    status.phase = Phase::Failed;
    status.reason = entry != nullptr ? concat("Slurm ended it as ", entry->state, ".")
                                     : "It did not finish, and is not in Slurm's queue.";
  }
  return status;
}

void countWork(const Submission& submission, Status& status) {
  const bool by_files = submission.split == Split::Files;
  status.done = status.total = by_files ? std::ssize(submission.batch.items) : submission.shape.planes();
  // The gathering has just looked at every file, which for a huge image takes hours.
  if (status.phase == Phase::Done) return;
  const Index items_done = reportOn(submission.batch).counts.done;
  if (by_files) {
    status.done = items_done;
  } else if (items_done == 0) {
    status.done -= countIn(Draft(submission).survey().missing);
  }
}

}  // namespace

std::string_view nameOf(Phase phase) {
  constexpr std::array kNames = {"waiting", "running", "done", "failed"};
  return kNames.at(static_cast<std::size_t>(phase));
}

Status statusOf(const Submission& submission, const Job& job) {
  // The queue is asked first. A job that ends meanwhile then seems to run, and never to have vanished.
  const std::vector<slurm::QueueEntry> entries = entriesOf(submission, job);
  std::map<Stage, const slurm::QueueEntry*> known;
  bool queued = false;
  for (const slurm::QueueEntry& entry : entries) {
    known[entry.task] = &entry;
    queued = queued || !entry.ended();
  }
  Status status{.gathering = stageStatusOf(submission, std::nullopt, known[std::nullopt])};
  bool begun = status.gathering.phase == Phase::Running;
  for (Index task = 0; task < std::ssize(submission.tasks); ++task) {
    status.tasks.push_back(stageStatusOf(submission, task, known[task]));
    begun = begun || status.tasks.back().phase != Phase::Waiting;
  }
  const bool ended = !queued && status.gathering.phase != Phase::Waiting;
  status.phase = ended ? status.gathering.phase : begun ? Phase::Running : Phase::Waiting;
  countWork(submission, status);
  return status;
}

void awaitEnd(const Submission& submission, const Job& job) {
  // A busy controller leaves a question unanswered now and then. One that has never answered gets no
  // patience.
  constexpr int kMostFailuresInARow = 10;
  int failures_left = 0;
  const auto ended = [&] {
    if (!submission.on_slurm) return outcomeOf(submission, std::nullopt).has_value();
    try {
      const std::vector<slurm::QueueEntry> entries = entriesOf(submission, job);
      failures_left = kMostFailuresInARow;
      return std::ranges::all_of(entries, &slurm::QueueEntry::ended);
    } catch (const Error&) {
      if (failures_left-- == 0) throw;
      return false;
    }
  };
  // Each question costs the cluster's controller something, so they grow rare.
  constexpr std::chrono::milliseconds kLongestPause(30'000);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  for (std::chrono::milliseconds pause(250); !ended(); pause = std::min(pause * 9 / 8, kLongestPause)) {
    alarm.wait_for(lock, job.stop, pause, [] { return false; });
    job.throwIfStopped();
  }
}

}  // namespace lamina::cluster
