#pragma once

#include "core/thread_pool.h"
#include "ops/backend.h"
#include "ops/kernels/footprint.h"

namespace lamina::cpu {

/// Whether the footprint is a box, and not too large for filterByColumns().
bool suitsColumns(const Footprint& footprint);

/// Writes all of the output, by a histogram for each column. It skips NaN.
void filterByColumns(const Footprint& footprint, const Launch& launch, ThreadPool& threads);

}  // namespace lamina::cpu
