#pragma once

#include "core/job.h"
#include "ops/block.h"
#include "ops/kernels/median.h"

namespace lamina::cpu {

/// Writes `tile` of the output, by a histogram that slides along each row. It skips NaN.
void slideMedian(const Footprint& footprint, const Block& input, const Block& output, const Box& tile,
                 const Job& job);

/// The part of `input` that the footprints of `tile` lie in.
Box reachOf(const Footprint& footprint, const Box& tile, const Block& input);

}  // namespace lamina::cpu
