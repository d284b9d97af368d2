#pragma once

#include "ops/backend.h"
#include "pipeline/cluster/submission.h"

// One stack by blocks, into one OME-Zarr.
namespace lamina::cluster {

/// Writes those of a task's blocks that are not written yet, and tells `written` of each. `host_bytes` is as
/// for exportPlanes().
void writeBlocks(const Submission& submission, const Share& share, const std::shared_ptr<Backend>& backend,
                 Index host_bytes, const std::function<void(Range)>& written, const Job& job);

/// If all blocks are written, gives the image its name. Either way it leaves the item's record.
void assembleBlocks(const Submission& submission, const Job& job);

}  // namespace lamina::cluster
