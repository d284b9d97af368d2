#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/box.h"
#include "core/job.h"

// Slurm, through its own programs: sbatch, squeue, scontrol and scancel. What they refuse is an Error with
// their words.
namespace lamina::cluster::slurm {

/// What each task asks for. Whatever is empty is left to the cluster.
struct Resources {
  std::string partition{};
  /// Such as "1" or "a100:1". The gathering job asks for none.
  std::string gpus{};
  std::string time{};
  std::optional<Index> memory_bytes{};
  std::optional<Index> cores{};
  /// More arguments of sbatch, for both jobs.
  std::vector<std::string> options{};
  /// The same for the gathering job alone. They come last.
  std::vector<std::string> gather_options{};
};

/// Throws UsageError unless `option` is an argument of sbatch that leaves Lamina's own alone.
void checkOption(std::string_view option);

/// How many tasks an array may have.
Index mostTasks(const Job& job);

/// A job array, and a job that follows when all of its tasks have ended, well or not.
struct Jobs {
  /// By this they are found again, so nothing else may have it.
  std::string name{};
  /// With none there is no array.
  Index tasks = 0;
  /// A program and its arguments, which reach it as they are. A task adds its number.
  std::vector<std::string> task_command{};
  std::vector<std::string> gather_command{};
  /// A folder that exists, in full.
  std::filesystem::path logs{};
};

struct JobIds {
  std::string array{};
  std::string gather{};
};

/// If either is refused, neither stays in the queue.
JobIds submit(const Jobs& jobs, const Resources& resources, const Job& job);

/// The file with a task's messages, or without a task those of the gathering job.
std::filesystem::path logOf(const std::filesystem::path& logs, std::optional<Index> task);

struct QueueEntry {
  /// For all tasks of an array, the array's.
  std::string id{};
  /// Nothing for the gathering job.
  std::optional<Index> task{};
  /// Slurm's word, such as PENDING or TIMEOUT.
  std::string state{};
  /// Why it waits, such as Resources.
  std::string reason{};

  bool ended() const;
  bool waits() const { return state == "PENDING"; }
};

/// Slurm forgets a job some minutes after its end.
std::vector<QueueEntry> queueOf(const std::string& name, const Job& job);

}  // namespace lamina::cluster::slurm
