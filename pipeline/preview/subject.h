#pragma once

#include <map>

#include "pipeline/evaluator.h"
#include "pipeline/preview/reports.h"
#include "pipeline/preview/survey.h"

namespace lamina::preview {

/// The stack that is being looked at: the last request's graph, and what has been learnt about its nodes. It
/// holds no voxels, so it outlasts a change of back end.
class Subject {
 public:
  /// Fits the request's recipe to its stack, unless that has been done. Throws Error.
  void bind(std::shared_ptr<const Request> request);

  const Request& request() const { return *request_; }
  const Graph& graph() const { return graph_; }
  /// The stack that the request wants. Null if it cannot be made.
  NodePtr shown() const;
  /// The nodes that shown() is made from, and itself, inputs first.
  std::vector<NodePtr> lineage() const;
  /// The first step whose result is `node` or is made from it. Nothing for the source.
  std::optional<std::size_t> stepOf(const Node& node) const;
  /// The step to blame when shown() is null.
  std::size_t failedStep() const;

  /// The slices of `node` that the request wants.
  Picture takePicture(Evaluator& evaluator, const NodePtr& node, const Job& job);
  /// Begun with a look at `slice`, if there is none yet.
  Survey& survey(Evaluator& evaluator, const Node& node, const Box& slice, const Job& job);
  const Survey* findSurvey(const Node& node, Index c) const;

  void noteSummary(std::size_t step, const Summary& summary);
  void noteSeconds(std::size_t step, double seconds);
  /// A failure that showed only when the step ran.
  void noteFailure(std::size_t step, std::string message);
  Outline outline() const;

 private:
  std::optional<Interval> rangeOf(const Node& node) const;
  void forgetOtherSurveys();

  std::shared_ptr<const Request> request_;
  Graph graph_;
  std::vector<StepReport> steps_;
  std::map<std::pair<NodeKey, Index>, Survey> surveys_;
};

}  // namespace lamina::preview
