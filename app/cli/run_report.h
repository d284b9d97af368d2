#pragma once

#include "app/cli/json.h"
#include "pipeline/evaluator.h"

namespace lamina::cli {

/// What `run --json` prints, once `evaluator` has computed the graph's result. Its `seconds` are still null.
Json reportRun(const Recipe& recipe, const Graph& graph, Evaluator& evaluator, const Job& job);

}  // namespace lamina::cli
