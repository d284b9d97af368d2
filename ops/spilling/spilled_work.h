#pragma once

#include "ops/plan.h"

namespace lamina::spilling {

/// Has a plan whose grain is the volume compute it as ever, but on blocks that lie in the scratch folder, and
/// gives the output. Each kernel goes through them a slab at a time, so the plan may use only those that
/// spilled_work.cpp knows. `passes` is about how often they go over the volume.
std::shared_ptr<const Spill> computeSpilled(const Plan& plan, Workspace& work, const Box& volume, int passes);

/// What its kernels hold at the least, if they filter with up to `reach` slices to each side, or gather sums.
std::vector<BlockShape> leastToFilter(const Box& volume, Index reach);
std::vector<BlockShape> leastToMeasure(const Box& volume);

}  // namespace lamina::spilling
