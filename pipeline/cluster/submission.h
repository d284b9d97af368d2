#pragma once

#include "pipeline/batch/batch.h"

// A batch that is divided among tasks, which may run on any machines that see its files:
//
//   1. divide() in dealing.h makes a Submission, and saveSubmission() puts it in the output folder.
//   2. Each task goes through runTask() in stages.h, in any order and at any time.
//   3. gatherTasks() there ends it.
//
// Slurm (slurm.h) or a workflow manager sees to the running.
namespace lamina::cluster {

enum class Split : std::uint8_t { Files, Blocks };

/// "files" or "blocks".
std::string_view nameOf(Split split);
std::optional<Split> parseSplit(std::string_view name);

/// Runs of places among the batch's items or, by blocks, runs of the result's planes.
using Share = std::vector<Range>;
Index countIn(const Share& share);

struct Submission {
  batch::Batch batch{};
  /// No other submission has it. It is also that of its jobs.
  std::string name{};
  bool on_slurm = false;
  Split split = Split::Files;
  /// The values of --device and --memory.
  std::string device{};
  std::optional<Index> memory_bytes{};
  /// By blocks, that of the result.
  Shape shape{};
  std::vector<Share> tasks{};

  /// For its logs and outcomes.
  std::filesystem::path ownFolder() const;
};

/// Where an output folder keeps all that concerns clusters.
std::filesystem::path clusterFolderOf(const std::filesystem::path& folder);

/// It takes the place of the folder's last.
void saveSubmission(const Submission& submission);
/// Nothing if the folder has none, or only a damaged one. Throws Error for one of a newer format.
std::optional<Submission> findSubmission(const std::filesystem::path& folder);
/// Throws Error if there is none.
Submission loadSubmission(const std::filesystem::path& folder);

/// A task's number, or nothing for the gathering.
using Stage = std::optional<Index>;

/// How a stage has ended by itself: with no failure, or with its message.
void saveOutcome(const Submission& submission, Stage stage, const std::string& failure);
void forgetOutcome(const Submission& submission, Stage stage);
/// Nothing if it has not begun, is running or was killed.
std::optional<std::string> outcomeOf(const Submission& submission, Stage stage);

}  // namespace lamina::cluster
