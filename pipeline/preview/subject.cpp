#include "pipeline/preview/subject.h"

#include <algorithm>
#include <set>
#include <utility>

#include "pipeline/job_part.h"
#include "pipeline/preview/objects.h"
#include "pipeline/preview/patches.h"
#include "pipeline/preview/sightings.h"
#include "pipeline/views/tiles.h"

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

/// A step that is switched off has its input's result, and nothing of its own to report.
bool hasOwnResult(const StepReport& step) {
  return step.result && step.result != step.input;
}

Box activeSliceIn(const Request& request, const Shape& shape) {
  const Position at = request.position.within(shape);
  return shape.volume(at.t, at.c).slice(at.z);
}

std::optional<double> foregroundIn(const std::vector<std::pair<std::string, double>>& values) {
  const auto found = std::ranges::find(values, "foreground", &std::pair<std::string, double>::first);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

/// The share of a volume's voxels that are not 0.
double foregroundOf(Evaluator& evaluator, const Node& mask, Index t, Index c, const Job& job) {
  const Histogram histogram = evaluator.histogram(mask, t, c, {0, mask.info.shape.z}, 256, job);
  double foreground = 0;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    if (histogram.valueOf(bin) != 0) foreground += static_cast<double>(histogram.counts[bin]);
  }
  return foreground / static_cast<double>(mask.info.shape.volume(t, c).voxels());
}

}  // namespace

void Subject::bind(std::shared_ptr<const Request> request, Index budget_bytes) {
  budget_bytes_ = budget_bytes;
  const std::shared_ptr<const Request> last = std::exchange(request_, std::move(request));
  const bool same_source = last && graph_.source && last->sharesSteps(*request_, 0);
  if (!same_source || last->recipe != request_->recipe || last->reruns != request_->reruns) {
    const NodePtr source = std::exchange(graph_, {}).source;
    graph_ =
        bindRecipe(request_->recipe, same_source ? source : sourceNode(*request_->dataset, request_->series));
    forgetOtherSurveys();
  }

  const std::vector<StepReport> before = std::exchange(steps_, {});
  for (const BoundStep& bound : graph_.steps) {
    steps_.push_back({.input = bound.input,
                      .result = bound.result,
                      .failure = messageOf(bound.failure),
                      .notes = bound.notes});
    if (same_source && hasOwnResult(steps_.back())) inherit(steps_.size() - 1, before, *last);
  }
}

void Subject::inherit(std::size_t step, const std::vector<StepReport>& before, const Request& last) {
  StepReport& report = steps_[step];
  const auto same = std::ranges::find_if(before, [&](const StepReport& old) {
    return hasOwnResult(old) && old.result->key == report.result->key;
  });
  if (same != before.end()) {
    report.findings = same->findings;
    report.seconds = same->seconds;
    const Position at = request_->position.within(report.result->info.shape);
    if (at.t != report.findings.t || at.c != report.findings.c) {
      report.findings.outdated = isFollowed(step);
      report.findings.complete = false;
    }
    if (report.findings.complete) report.failure = same->failure;
    return;
  }
  // The step has been changed, or one before it. Steps may also have come or gone before it.
  for (const std::size_t old : {step, step + before.size() - request_->recipe.steps.size()}) {
    if (old >= before.size() || last.recipe.steps[old].op != request_->recipe.steps[step].op) continue;
    report.findings = before[old].findings;
    report.findings.outdated = true;
    report.findings.complete = false;
    if (!isFollowed(step)) report.findings = {};
    return;
  }
}

bool Subject::isFollowed(std::size_t step) const {
  const StepReport& report = steps_[step];
  return hasOwnResult(report) && (report.result->info.kind != StackKind::Intensity ||
                                  onlyMeasures(*report.result) || report.findings.table);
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

bool Subject::isShownInParts(const NodePtr& node) const {
  return views::isHuge(node->info, budget_bytes_) || views::isHuge(shadedOf(node)->info, budget_bytes_);
}

std::vector<Box> Subject::boxesToMake(const Node& node) const {
  const NodePtr wanted = shown();
  // A step on the way may have picked any one of the channels.
  std::vector<Box> boxes = hasObjects(wanted) && node.info.shape.c == wanted->info.shape.c
                               ? std::vector{activeSliceIn(*request_, node.info.shape)}
                               : request_->boxesIn(node.info);
  if (views::isHuge(node.info, budget_bytes_)) {
    for (Box& box : boxes) box = spotsIn(box, 1).front();
  }
  return boxes;
}

Picture Subject::takePicture(Evaluator& evaluator, const NodePtr& node, bool may_stop_short, const Job& job) {
  const NodePtr shaded = shadedOf(node);
  Picture picture{node, request_->position.within(shaded->info.shape), shaded};
  const std::vector<Box> boxes = request_->boxesIn(shaded->info);
  const bool in_parts = isShownInParts(node);
  const auto fetch = [&](const Node& of, const Box& box, const Job& its_job) {
    return in_parts ? Block{{box.t, box.c, box.z}, of.info.type} : evaluator.fetch(of, box, its_job);
  };
  if (hasObjects(node)) picture.objects = fetch(*node, activeSliceIn(*request_, node->info.shape), job);
  for (const Box& box : boxes) {
    Block block = fetch(*shaded, box,
                        picture.objects ? job.silent() : partOf(job, picture.slices.size(), boxes.size()));
    picture.slices.push_back({std::move(block), survey(evaluator, *shaded, box, job.silent()).tally()});
  }
  // A flat result has no other view, and its input is compared with it in the same one.
  const views::View view = shown()->info.shape.z == 1 ? views::View::XY : request_->cut.view;
  if (in_parts && (view == views::View::XY || view == views::View::Orthogonal || node->info.shape.z == 1))
    takePatches(picture, evaluator, may_stop_short, job);
  if (view == request_->cut.view) addSightings(picture, *request_, evaluator, job);
  return picture;
}

void Subject::takePatches(Picture& picture, Evaluator& evaluator, bool may_stop_short, const Job& job) {
  addPatches(picture, *request_, evaluator, may_stop_short, job);
  // A slab may have another type.
  if (picture.fraction < 1 || request_->cut.thickness > 1) return;
  for (std::size_t i = 0; i < picture.slices.size(); ++i) {
    Survey& counted = surveys_.at({picture.shaded->key, picture.slices[i].block.box.c});
    if (!counted.wantsPicture()) continue;
    counted.addPicture(histogramOf(evaluator.backend(), picture.patches.back().blocks[i], job.silent()));
    picture.slices[i].tally = counted.tally();
  }
}

Survey& Subject::survey(Evaluator& evaluator, const Node& node, const Box& slice, const Job& job) {
  const std::pair key{node.key, slice.c};
  if (const auto known = surveys_.find(key); known != surveys_.end()) return known->second;
  constexpr Index kSpotsInFirstLook = 16;
  Histogram first_look = histogramOf(
      evaluator, node,
      views::isHuge(node.info, budget_bytes_) ? spotsIn(slice, kSpotsInFirstLook) : std::vector{slice}, job);
  Survey begun(node.info.shape, slice.t, slice.c, std::move(first_look),
               sampleOf(node.info, slice.c, budget_bytes_));
  return surveys_.emplace(key, std::move(begun)).first->second;
}

const Survey* Subject::findSurvey(const Node& node, Index c) const {
  const auto known = surveys_.find({node.key, c});
  return known == surveys_.end() ? nullptr : &known->second;
}

std::vector<std::size_t> Subject::stepsToFind() const {
  std::vector<std::size_t> steps;
  for (std::size_t step = 0; step < steps_.size() && steps_[step].failure.empty(); ++step) {
    if (isFollowed(step) && !steps_[step].findings.complete) steps.push_back(step);
  }
  return steps;
}

void Subject::find(Evaluator& evaluator, std::size_t step, const Job& job) {
  const Node& node = *steps_.at(step).result;
  const Position at = request_->position.within(node.info.shape);
  const double seconds_before = evaluator.effort(node).seconds;
  const std::shared_ptr<const Summary> summary = evaluator.summary(node, at.t, at.c, job);
  const double seconds = evaluator.effort(node).seconds - seconds_before;
  if (seconds > 0) noteSeconds(step, seconds);
  std::optional<double> foreground;
  if (node.info.kind == StackKind::Mask && isCountedPerValue(node.info.type) &&
      !(summary && foregroundIn(summary->values)) && !isShownInParts(steps_[step].result))
    foreground = foregroundOf(evaluator, node, at.t, at.c, job);

  Findings& findings = steps_[step].findings;
  findings = {.t = at.t, .c = at.c};
  if (summary) noteSummary(step, node, summary);
  if (foreground) findings.values.emplace_back("foreground", *foreground);
  findings.complete = true;
}

void Subject::failToFind(std::size_t step, std::string message) {
  const Position at = request_->position.within(steps_.at(step).result->info.shape);
  steps_[step].findings = {.t = at.t, .c = at.c, .complete = true};
  steps_[step].failure = std::move(message);
}

void Subject::noteSummary(std::size_t step, const Node& node, const std::shared_ptr<const Summary>& summary) {
  if (!steps_.at(step).result || node.key != steps_[step].result->key) return;
  Findings& findings = steps_[step].findings;
  if (findings.complete) return;
  const Position at = request_->position.within(node.info.shape);
  Findings noted{.values = summary->values, .warning = summary->warning, .t = at.t, .c = at.c};
  if (!summary->table.columns.empty()) noted.table = {summary, &summary->table};
  // Where a mask's summary lacks the foreground, that is counted after its picture. The last count stands in.
  const std::optional<double> last = foregroundIn(findings.values);
  if (last && node.info.kind == StackKind::Mask && !foregroundIn(noted.values)) {
    noted.values.emplace_back("foreground", *last);
    noted.outdated = true;
  }
  findings = std::move(noted);
}

void Subject::noteSeconds(std::size_t step, double seconds) {
  steps_.at(step).seconds = seconds;
}

void Subject::noteFailure(std::size_t step, std::string message) {
  if (step >= steps_.size()) return;
  steps_[step].failure = std::move(message);
  steps_[step].findings = {};
}

Outline Subject::outline() const {
  Outline outline{request_, graph_.source, steps_};
  for (StepReport& step : outline.steps) {
    if (!step.input) continue;
    step.input_range = rangeOf(*step.input);
    const Survey* survey = findSurvey(*step.input, request_->position.within(step.input->info.shape).c);
    if (survey != nullptr) step.input_histogram = survey->tally().histogram;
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
