#include "app/cli/run_report.h"

#include <set>

#include "pipeline/findings.h"

namespace lamina::cli {
namespace {

Json valuesToJson(Evaluator& evaluator, const BoundStep& step, const Job& job) {
  Json volumes = Json::array();
  for (const Coverage& coverage : coveragesOf(step)) {
    const std::shared_ptr<const Summary> summary = summaryOf(evaluator, step, coverage, job);
    if (summary->values.empty()) continue;
    Json volume = {{"t", valueOrNull(coverage.t)}, {"c", valueOrNull(coverage.c)}};
    for (const auto& [name, value] : summary->values) volume[name] = jsonNumber(value);
    volumes.push_back(std::move(volume));
  }
  return volumes;
}

/// Of a node and of those that it is made from, but for those already `counted`. A step can be several nodes.
double secondsOf(const Evaluator& evaluator, const Node& node, std::set<NodeKey>& counted) {
  if (!counted.insert(node.key).second) return 0;
  double seconds = evaluator.effort(node).seconds;
  for (const NodePtr& input : node.inputs) seconds += secondsOf(evaluator, *input, counted);
  return seconds;
}

}  // namespace

Json reportRun(const Recipe& recipe, const Graph& graph, Evaluator& evaluator, const Job& job) {
  std::set<NodeKey> counted;
  const double read_seconds = secondsOf(evaluator, *graph.source, counted);
  Json steps = Json::array();
  for (Index i = 0; i < std::ssize(recipe.steps); ++i) {
    const Step& step = recipe.steps[i];
    steps.push_back({{"op", step.op},
                     {"step", formatStep(step)},
                     {"enabled", step.enabled},
                     {"values", valuesToJson(evaluator, graph.steps[i], job)},
                     {"notes", graph.steps[i].notes},
                     {"seconds", secondsOf(evaluator, *graph.steps[i].result, counted)}});
  }
  Json json = stackToJson(graph.result()->info);
  json["device"] = evaluator.backend().name();
  json["device_description"] = evaluator.backend().description();
  json["memory_budget_bytes"] = evaluator.memory().budget_bytes;
  json["peak_memory_bytes"] = evaluator.memory().peak_bytes;
  json["seconds"] = nullptr;
  json["read_seconds"] = read_seconds;
  json["steps"] = std::move(steps);
  return json;
}

}  // namespace lamina::cli
