#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pipeline/evaluator.h"

// What the steps of a recipe find out besides their images: values and tables.
namespace lamina {

/// A step's own node, or null if it is switched off.
const Node* ownNode(const BoundStep& step);

/// The notes of all steps, each behind its step's number and name.
std::vector<std::string> notesOf(const Recipe& recipe, const Graph& graph);

/// What one summary covers. An axis that it spans has no index.
struct Coverage {
  std::optional<Index> t{};
  std::optional<Index> c{};
};

/// One for each summary of the step, in order of time and channel. This computes nothing.
std::vector<Coverage> coveragesOf(const BoundStep& step);
std::shared_ptr<const Summary> summaryOf(Evaluator& evaluator, const BoundStep& step,
                                         const Coverage& coverage, const Job& job);

/// The last step that makes a table, found by computing one summary of each candidate. Null if there is none.
const BoundStep* lastStepWithTable(Evaluator& evaluator, const Graph& graph, const Job& job);
/// The rows of all its summaries.
Table tableOf(Evaluator& evaluator, const BoundStep& step, const Job& job);

}  // namespace lamina
