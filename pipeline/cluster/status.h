#pragma once

#include "pipeline/cluster/submission.h"

namespace lamina::cluster {

enum class Phase : std::uint8_t { Waiting, Running, Done, Failed };

/// "waiting", "running", "done" or "failed".
std::string_view nameOf(Phase phase);

struct StageStatus {
  /// Without Slurm, a stage counts as waiting until it has ended.
  Phase phase = Phase::Waiting;
  /// Why it waits, or why it failed.
  std::string reason{};
  /// Slurm's number, such as "12_3", for as long as Slurm remembers the job.
  std::string job{};
  /// Empty if it has none.
  std::filesystem::path log{};
};

struct Status {
  /// Done or Failed only once nothing is left in the queue.
  Phase phase = Phase::Waiting;
  std::vector<StageStatus> tasks{};
  StageStatus gathering{};
  /// Of the batch's items or, by blocks, of the result's planes. This includes the work of earlier
  /// submissions.
  Index done = 0;
  Index total = 0;
};

/// From Slurm's queue and the files in the folder. It needs no accounting database.
Status statusOf(const Submission& submission, const Job& job);

/// Returns once the status is Done or Failed.
void awaitEnd(const Submission& submission, const Job& job);

}  // namespace lamina::cluster
