#pragma once

#include "pipeline/cluster/splitting.h"
#include "pipeline/cluster/submission.h"

namespace lamina::cluster {

/// One task for each item that is due or, where that would be more than `most_tasks`, about equal voxels for
/// each.
std::vector<Share> dealItems(const std::vector<batch::Item>& items, Index most_tasks);

/// Gives up to `tasks` tasks about equal numbers of the `missing` planes, in order, so that a task's
/// neighbouring blocks share their margins. A block has `block_planes` planes at most, unless `splitting`
/// allows no cut there.
std::vector<Share> dealPlanes(const std::vector<Range>& missing, const Splitting& splitting, Index tasks,
                              Index block_planes);

struct Division {
  Submission submission{};
  /// For the user.
  std::vector<std::string> notes{};
};

/// Divides what is left to do of a batch. It writes nothing. `wanted_tasks` takes the place of one for each
/// item or block, and `most_tasks` is asked once all else is found in order. Throws UsageError if the batch
/// cannot be split in that way, and Error if the one stack cannot be opened.
Division divide(batch::Batch batch, Split split, std::optional<Index> wanted_tasks,
                const std::function<Index()>& most_tasks, const Job& job);

}  // namespace lamina::cluster
