#include "pipeline/findings.h"

#include "core/text.h"
#include "pipeline/table_file.h"

namespace lamina {

const Node* ownNode(const BoundStep& step) {
  return step.result == step.input ? nullptr : step.result.get();
}

std::vector<std::string> notesOf(const Recipe& recipe, const Graph& graph) {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < graph.steps.size(); ++i) {
    for (const std::string& note : graph.steps[i].notes)
      notes.push_back(concat("Step ", i + 1, " (", recipe.steps[i].op, "): ", note));
  }
  return notes;
}

std::vector<Coverage> coveragesOf(const BoundStep& step) {
  const Node* node = ownNode(step);
  const SummaryScope scope = node != nullptr ? node->plan->summaryScope() : SummaryScope::None;
  if (scope == SummaryScope::None) return {};
  const bool each_time = scope == SummaryScope::Volume || scope == SummaryScope::TimePoint;
  const bool each_channel = scope == SummaryScope::Volume || scope == SummaryScope::Channel;
  std::vector<Coverage> coverages;
  for (Index t = 0; t < (each_time ? node->info.shape.t : 1); ++t) {
    for (Index c = 0; c < (each_channel ? node->info.shape.c : 1); ++c) {
      if (each_channel && !node->appliesTo(c)) continue;
      Coverage& coverage = coverages.emplace_back();
      if (each_time) coverage.t = t;
      if (each_channel) coverage.c = c;
    }
  }
  return coverages;
}

std::shared_ptr<const Summary> summaryOf(Evaluator& evaluator, const BoundStep& step,
                                         const Coverage& coverage, const Job& job) {
  const Node& node = *step.result;
  const Index any_channel = node.channels.empty() ? 0 : node.channels.front();
  return evaluator.summary(node, coverage.t.value_or(0), coverage.c.value_or(any_channel), job);
}

const BoundStep* lastStepWithTable(Evaluator& evaluator, const Graph& graph, const Job& job) {
  for (auto step = graph.steps.rbegin(); step != graph.steps.rend(); ++step) {
    const std::vector<Coverage> coverages = coveragesOf(*step);
    if (coverages.empty()) continue;
    if (!summaryOf(evaluator, *step, coverages.front(), job)->table.columns.empty()) return &*step;
  }
  return nullptr;
}

Table tableOf(Evaluator& evaluator, const BoundStep& step, const Job& job) {
  Table table;
  for (const Coverage& coverage : coveragesOf(step)) {
    appendRows(table, summaryOf(evaluator, step, coverage, job)->table, coverage.t.value_or(0),
               coverage.c.value_or(0));
  }
  return table;
}

}  // namespace lamina
