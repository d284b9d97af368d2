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
  void bind(std::shared_ptr<const Request> request, Index budget_bytes);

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

  /// Whether the picture of a node is made of patches.
  bool isShownInParts(const NodePtr& node) const;
  /// The slices of a node that go into the picture of shown(). For objects, that is one channel. Of a huge
  /// slice it is a spot.
  std::vector<Box> boxesToMake(const Node& node) const;
  /// The slices of `node` that the request wants. For `may_stop_short`, see addPatches().
  Picture takePicture(Evaluator& evaluator, const NodePtr& node, bool may_stop_short, const Job& job);
  /// Begun with a look at `slice`, if there is none yet.
  Survey& survey(Evaluator& evaluator, const Node& node, const Box& slice, const Job& job);
  const Survey* findSurvey(const Node& node, Index c) const;

  /// The steps whose findings are kept up to date after each picture, and are not yet: those that make masks,
  /// labels or tables, whether or not they are on show.
  std::vector<std::size_t> stepsToFind() const;
  /// Completes the findings of a step.
  void find(Evaluator& evaluator, std::size_t step, const Job& job);
  /// Completes them with nothing.
  void failToFind(std::size_t step, std::string message);

  /// `node` is the step's result, or its groundwork, whose summary is not the step's own.
  void noteSummary(std::size_t step, const Node& node, const std::shared_ptr<const Summary>& summary);
  void noteSeconds(std::size_t step, double seconds);
  /// A failure that showed only when the step ran.
  void noteFailure(std::size_t step, std::string message);
  Outline outline() const;

 private:
  /// Takes over from `before` what still holds, or can stand in for a while.
  void inherit(std::size_t step, const std::vector<StepReport>& before, const Request& last);
  void takePatches(Picture& picture, Evaluator& evaluator, bool may_stop_short, const Job& job);
  bool isFollowed(std::size_t step) const;
  std::optional<Interval> rangeOf(const Node& node) const;
  void forgetOtherSurveys();

  std::shared_ptr<const Request> request_;
  Index budget_bytes_ = 0;
  Graph graph_;
  std::vector<StepReport> steps_;
  std::map<std::pair<NodeKey, Index>, Survey> surveys_;
};

}  // namespace lamina::preview
