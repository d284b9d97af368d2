#pragma once

#include "pipeline/batch/report.h"
#include "pipeline/cluster/submission.h"

namespace lamina::cluster {

/// Throws Error, naming them, if jobs of the folder's last submission are still in Slurm's queue.
void checkNothingQueued(const std::filesystem::path& folder, const Job& job);
/// The same for a batch on this machine, which may have no Slurm to ask.
void checkNothingQueuedIfKnown(const std::filesystem::path& folder, const Job& job);

/// Saves a submission in its folder, and calls `start` while no other can follow it there. Throws Error, and
/// changes nothing, if the folder is in use or the batch would replace what it must not.
void install(const Submission& submission, const std::function<void()>& start, const Job& job);

/// Calls `work` with a task's share, and notes its outcome. Throws Error if the task is running already, or
/// another batch is, and UsageError if there is no such task.
void runTask(const Submission& submission, Index task, const std::function<void(const Share&)>& work);

/// Puts blocks together, and saves the tables and the report of as much as is done. Throws Error while a task
/// runs.
batch::Report gatherTasks(const Submission& submission, const Job& job);

}  // namespace lamina::cluster
