#pragma once

#include <filesystem>

#include "pipeline/evaluator.h"

// Each of these checks its result first, and throws Error if it is wrong. Times are in milliseconds.
namespace lamina::bench {

/// The last of `steps` on the whole volume, with its input resident and the pool warm.
double timeSteps(Evaluator& evaluator, const NodePtr& volume, std::string_view steps);
double timeHistogram(Evaluator& evaluator, const Node& volume);
/// From opening `file`, which holds the volume and is in the page cache, until all of it is resident.
double timeLoading(Evaluator& evaluator, const Node& volume, const std::filesystem::path& file);

}  // namespace lamina::bench
