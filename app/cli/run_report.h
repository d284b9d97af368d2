#pragma once

#include <string>

#include "pipeline/evaluator.h"

namespace lamina::cli {

/// What `run --json` prints, once `evaluator` has computed the graph's result in `seconds`.
std::string reportRun(const Recipe& recipe, const Graph& graph, Evaluator& evaluator, double seconds,
                      const Job& job);

}  // namespace lamina::cli
