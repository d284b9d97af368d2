#include "app/cli/run_report.h"

#include "app/cli/findings.h"
#include "app/cli/json.h"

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

/// A source with a rescale is two nodes.
double readingSeconds(const Evaluator& evaluator, const Node& source) {
  return evaluator.effort(source).seconds +
         (source.inputs.empty() ? 0 : evaluator.effort(*source.inputs[0]).seconds);
}

}  // namespace

std::string reportRun(const Recipe& recipe, const Graph& graph, Evaluator& evaluator, double seconds,
                      const Job& job) {
  Json steps = Json::array();
  for (Index i = 0; i < std::ssize(recipe.steps); ++i) {
    const Step& step = recipe.steps[i];
    const Node* node = ownNode(graph.steps[i]);
    steps.push_back({{"op", step.op},
                     {"step", formatStep(step)},
                     {"enabled", step.enabled},
                     {"values", valuesToJson(evaluator, graph.steps[i], job)},
                     {"notes", graph.steps[i].notes},
                     {"seconds", node != nullptr ? evaluator.effort(*node).seconds : 0}});
  }
  Json json = stackToJson(graph.result()->info);
  json["device"] = evaluator.backend().name();
  json["device_description"] = evaluator.backend().description();
  json["memory_budget_bytes"] = evaluator.memory().budget_bytes;
  json["peak_memory_bytes"] = evaluator.memory().peak_bytes;
  json["seconds"] = seconds;
  json["read_seconds"] = readingSeconds(evaluator, *graph.source);
  json["steps"] = std::move(steps);
  return jsonLine(json);
}

}  // namespace lamina::cli
