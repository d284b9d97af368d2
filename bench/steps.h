#pragma once

#include <filesystem>

#include "pipeline/evaluator.h"

// These check their result first, and throw Error if it is wrong. Times are in milliseconds.
namespace lamina::bench {

/// The last of `steps` on the whole volume, with its input resident and the pool warm.
double timeSteps(Evaluator& evaluator, const NodePtr& volume, std::string_view steps);

struct Cost {
  double milliseconds = 0;
  /// Of the back end's pool, with the inputs and the result.
  Index peak_bytes = 0;
};
/// As timeSteps(), in an evaluator of its own. Nothing is checked, since the CPU may take minutes.
Cost costOfSteps(const std::shared_ptr<Backend>& backend, const NodePtr& volume, std::string_view steps);

double timeHistogram(Evaluator& evaluator, const Node& volume);
/// From opening `file`, which holds the volume and is in the page cache, until all of it is resident.
double timeLoading(Evaluator& evaluator, const Node& volume, const std::filesystem::path& file);

}  // namespace lamina::bench
