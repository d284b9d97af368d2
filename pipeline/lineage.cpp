#include "pipeline/lineage.h"

#include <set>

#include "core/text.h"
#include "pipeline/evaluator.h"

namespace lamina {
namespace {

void gatherWarnings(Evaluator& evaluator, const Node& node, const Job& job, std::set<NodeKey>& visited,
                    std::vector<std::string>& warnings) {
  if (!node.plan || !visited.insert(node.key).second) return;
  for (const NodePtr& input : node.inputs) gatherWarnings(evaluator, *input, job, visited, warnings);
  for (Index t = 0; t < node.info.shape.t; ++t) {
    for (Index c = 0; c < node.info.shape.c; ++c) {
      if (!node.appliesTo(c) || !node.plan->mayWarn(t, c)) continue;
      const std::shared_ptr<const Summary> summary = evaluator.summary(node, t, c, job);
      if (!summary->warning.empty()) warnings.push_back(concat(node.title, ": ", summary->warning));
    }
  }
}

}  // namespace

Trail trailOf(const Node& node) {
  if (!node.plan) return {node.name, node.info.shape};
  Trail trail = trailOf(*node.inputs.front());
  if (const GridMap map = node.plan->mapToInput(); map != GridMap{})
    trail.moves.push_back({node.title, map, map.inverse(), node.channels});
  return trail;
}

bool followsOmission(const Node& node) {
  return node.plan && (node.plan->omitsVoxels() || followsOmission(*node.inputs.front()));
}

std::vector<std::string> warningsOf(Evaluator& evaluator, const Node& node, const Job& job) {
  std::set<NodeKey> visited;
  std::vector<std::string> warnings;
  gatherWarnings(evaluator, node, job, visited, warnings);
  return warnings;
}

}  // namespace lamina
