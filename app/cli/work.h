#pragma once

#include "app/cli/commands.h"
#include "pipeline/evaluator.h"

// What the commands that apply steps have in common.
namespace lamina::cli {

/// The steps of `file`, unless its path is empty, and then `steps`.
Recipe recipeOf(const std::filesystem::path& file, const std::vector<std::string>& steps);
void tellNotes(const Recipe& recipe, const Graph& graph, Console& console);
/// Where the budget has had a say in a result.
void tellRemarks(Evaluator& evaluator, Console& console);

/// With --device auto, what the GPU fails at or has no room for is done again on the CPU.
void computeOnDevice(const WorkOptions& work, Console& console, const BackendStarter& start_backend,
                     const std::function<void(std::shared_ptr<Backend>)>& compute);

}  // namespace lamina::cli
