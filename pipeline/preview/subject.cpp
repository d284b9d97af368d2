#include "pipeline/preview/subject.h"

#include <algorithm>
#include <set>
#include <utility>

#include "pipeline/preview/job_part.h"

namespace lamina::preview {
namespace {

/// Without the number and the name of the step, which whoever shows it knows.
std::string messageOf(const std::exception_ptr& failure) {
  if (!failure) return {};
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    const std::size_t end = message.starts_with("Step ") ? message.find("): ") : std::string_view::npos;
    return std::string(end == std::string_view::npos ? message : message.substr(end + 3));
  }
}

void addLineage(const NodePtr& node, std::vector<NodePtr>& nodes) {
  if (!node || std::ranges::any_of(nodes, [&](const NodePtr& known) { return known->key == node->key; }))
    return;
  for (const NodePtr& input : node->inputs) addLineage(input, nodes);
  nodes.push_back(node);
}

}  // namespace

void Subject::bind(std::shared_ptr<const Request> request) {
  const std::shared_ptr<const Request> last = std::exchange(request_, std::move(request));
  const bool same_source = last && graph_.source && last->sharesSteps(*request_, 0);
  if (!same_source || last->recipe != request_->recipe) {
    const NodePtr source = std::exchange(graph_, {}).source;
    graph_ =
        bindRecipe(request_->recipe, same_source ? source : sourceNode(*request_->dataset, request_->series));
    forgetOtherSurveys();
  }

  std::vector<StepReport> steps;
  for (const BoundStep& bound : graph_.steps) {
    StepReport& step = steps.emplace_back(StepReport{bound.input, bound.result});
    step.failure = messageOf(bound.failure);
    step.notes = bound.notes;
    // A step that is switched off has its input's result, and nothing of its own to report.
    if (!bound.result || bound.result == bound.input) continue;
    const auto known = std::ranges::find_if(
        steps_, [&](const StepReport& old) { return old.result && old.result->key == bound.result->key; });
    if (known == steps_.end()) continue;
    step.values = known->values;
    step.has_table = known->has_table;
    step.seconds = known->seconds;
  }
  steps_ = std::move(steps);
}

NodePtr Subject::shown() const {
  if (!graph_.source) return nullptr;
  return request_->step ? graph_.steps.at(*request_->step).result : graph_.source;
}

std::vector<NodePtr> Subject::lineage() const {
  std::vector<NodePtr> nodes;
  addLineage(shown(), nodes);
  return nodes;
}

std::optional<std::size_t> Subject::stepOf(const Node& node) const {
  std::vector<NodePtr> nodes;
  const auto reaches = [&](const NodePtr& result) {
    addLineage(result, nodes);
    return std::ranges::any_of(nodes, [&](const NodePtr& known) { return known->key == node.key; });
  };
  if (reaches(graph_.source)) return std::nullopt;
  for (std::size_t step = 0; step < graph_.steps.size(); ++step) {
    if (reaches(graph_.steps[step].result)) return step;
  }
  return std::nullopt;
}

std::size_t Subject::failedStep() const {
  std::size_t step = request_->step.value_or(0);
  while (step > 0 && !graph_.steps.at(step).failure) --step;
  return step;
}

Picture Subject::takePicture(Evaluator& evaluator, const NodePtr& node, const Job& job) {
  Picture picture{node, request_->position.within(node->info.shape)};
  const std::vector<Box> boxes = request_->boxesIn(node->info.shape);
  for (const Box& box : boxes) {
    Block block = evaluator.fetch(*node, box, partOf(job, picture.slices.size(), boxes.size()));
    picture.slices.push_back({std::move(block), survey(evaluator, *node, box, job.silent()).tally()});
  }
  return picture;
}

Survey& Subject::survey(Evaluator& evaluator, const Node& node, const Box& slice, const Job& job) {
  const std::pair key{node.key, slice.c};
  if (const auto known = surveys_.find(key); known != surveys_.end()) return known->second;
  Histogram first_look = histogramOf(evaluator.backend(), evaluator.fetch(node, slice, job), job);
  return surveys_.try_emplace(key, node.info.shape, slice.t, slice.c, std::move(first_look)).first->second;
}

const Survey* Subject::findSurvey(const Node& node, Index c) const {
  const auto known = surveys_.find({node.key, c});
  return known == surveys_.end() ? nullptr : &known->second;
}

void Subject::noteSummary(std::size_t step, const Summary& summary) {
  steps_.at(step).values = summary.values;
  steps_.at(step).has_table = !summary.table.columns.empty();
}

void Subject::noteSeconds(std::size_t step, double seconds) {
  steps_.at(step).seconds = seconds;
}

void Subject::noteFailure(std::size_t step, std::string message) {
  if (step < steps_.size()) steps_[step].failure = std::move(message);
}

Outline Subject::outline() const {
  Outline outline{request_, graph_.source, steps_};
  for (StepReport& step : outline.steps) {
    if (step.input) step.input_range = rangeOf(*step.input);
  }
  return outline;
}

std::optional<Interval> Subject::rangeOf(const Node& node) const {
  std::optional<Interval> range;
  for (auto at = surveys_.lower_bound({node.key, 0}); at != surveys_.end() && at->first.first == node.key;
       ++at) {
    const Histogram& histogram = *at->second.tally().histogram;
    if (histogram.counts.empty()) continue;
    const Interval known = range.value_or(histogram.range);
    range = {std::min(known.low, histogram.range.low), std::max(known.high, histogram.range.high)};
  }
  return range;
}

void Subject::forgetOtherSurveys() {
  // Some are worth keeping for an undo, but each can take half a megabyte and a drag makes hundreds.
  constexpr std::size_t kSurveysKept = 32;
  if (surveys_.size() <= kSurveysKept) return;
  std::set<NodeKey> in_use{graph_.source->key};
  for (const BoundStep& step : graph_.steps) {
    if (step.result) in_use.insert(step.result->key);
  }
  std::erase_if(surveys_, [&](const auto& entry) { return !in_use.contains(entry.first.first); });
}

}  // namespace lamina::preview
