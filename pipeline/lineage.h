#pragma once

#include "ops/trail.h"
#include "pipeline/graph.h"

// What a stack owes to the steps that it is made from.
namespace lamina {

class Evaluator;

/// Through the first input of each node.
Trail trailOf(const Node& node);

/// Whether a step on that way omits voxels: see Plan::omitsVoxels.
bool followsOmission(const Node& node);

/// The warnings of a node and of those it is made from, for all volumes. It computes their summaries, unless
/// they are cached.
std::vector<std::string> warningsOf(Evaluator& evaluator, const Node& node, const Job& job);

}  // namespace lamina
