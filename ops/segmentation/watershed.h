#pragma once

#include <functional>

#include "ops/kernels/components.h"
#include "ops/kernels/peaks.h"
#include "ops/plan.h"

namespace lamina::steps {

/// Whether two touching regions are one object, from their highest peaks and the pass between them.
using MergeRule = std::function<bool(const Summit& higher, const Summit& lower, float pass)>;

/// Labels a whole volume of a uint8 mask by the hills of a float32 landscape. Each voxel climbs to a peak,
/// and the basins are then merged by `rule`, from the highest pass down. Objects are numbered in the order of
/// their peaks in memory. It allocates FindBasins::scratch.
Census floodFromPeaks(Workspace& work, const Block& heights, const Block& mask, const Zyx<double>& spacing,
                      const MergeRule& rule, const Block& labels);

}  // namespace lamina::steps
