#pragma once

#include "io/zarr/writer.h"
#include "pipeline/evaluator.h"

namespace lamina::cluster {

/// Throws OutOfMemory, naming a budget that would do, unless the narrowest bands and every summary fit.
void checkBudgetForBands(Backend& backend, const Graph& graph, Index budget_bytes);

/// Computes some planes of `node`, counted in the order t, c, z, and hands them to `writer`.
///
/// Where whole slices do not fit the evaluator's budget, it goes through several at once in bands of rows.
/// The writer then holds about `host_bytes` at most, of their lower levels.
void exportPlanes(Evaluator& evaluator, const Node& node, Range planes, io::zarr::ImageWriter& writer,
                  Index host_bytes, const Job& job = {});

}  // namespace lamina::cluster
