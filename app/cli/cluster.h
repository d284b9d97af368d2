#pragma once

#include "app/cli/batch.h"
#include "pipeline/cluster/slurm.h"
#include "pipeline/cluster/submission.h"

// lamina-cli batch --slurm and --prepare, and lamina-cli cluster. All throw Cancelled once `stop` is
// requested.
namespace lamina::cli {

struct ClusterOptions {
  bool slurm = false;
  bool prepare = false;
  std::optional<cluster::Split> split{};
  std::optional<Index> tasks{};
  cluster::slurm::Resources resources{};
};

/// On this machine, unless `cluster` asks for tasks.
void startBatch(const BatchOptions& options, const ClusterOptions& cluster, Console& console,
                const std::stop_token& stop);

void runClusterTask(const std::filesystem::path& folder, Index task, Console& console,
                    const std::stop_token& stop);
void gatherClusterTasks(const std::filesystem::path& folder, bool json, Console& console,
                        const std::stop_token& stop);

struct StatusOptions {
  std::filesystem::path folder{};
  bool wait = false;
  bool json = false;
};

/// Throws Error, after printing, if the work has ended unfinished.
void showClusterStatus(const StatusOptions& options, Console& console, const std::stop_token& stop);

}  // namespace lamina::cli
