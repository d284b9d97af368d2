#include "pipeline/preview/chores.h"

#include <algorithm>
#include <utility>

#include "ops/operation.h"
#include "pipeline/preview/objects.h"

namespace lamina::preview {
namespace {

constexpr Index kSlicesAhead = 6;

bool hasGreyLevel(const Step& step) {
  const auto& all = operations();
  const auto operation = std::ranges::find(all, step.op, &Operation::name);
  return operation != all.end() && std::ranges::any_of(operation->parameters, &Parameter::grey_level);
}

}  // namespace

Chores::Chores(Subject& subject, Evaluator& evaluator, const Position& previous,
               std::function<void(Report)> report)
    : subject_(subject), evaluator_(evaluator), report_(std::move(report)), shown_(subject.shown()) {
  for (const Box& slice : subject.boxesToMake(*shown_)) on_show_.push_back({shown_, slice});
  if (const NodePtr grey = shadedOf(shown_); grey != shown_) {
    for (const Box& slice : subject.request().boxesIn(grey->info)) on_show_.push_back({grey, slice});
  }
  for (const std::size_t step : subject.stepsToFind()) to_find_.push_back(step);
  planPrefetch(previous);
  planSurveys();
  planVolume();
}

void Chores::planPrefetch(const Position& previous) {
  const Shape& shape = shown_->info.shape;
  const Position from = previous.within(shape);
  Position at = subject_.request().position.within(shape);
  if (at.t == from.t && at.z == from.z) return;
  const Index t_step = at.t - from.t;
  const Index z_step = t_step == 0 ? at.z - from.z : 0;
  for (Index left = std::min(kSlicesAhead, slicesThatFit() - 1); left > 0; --left) {
    at.t += t_step;
    at.z += z_step;
    if (at != at.within(shape)) break;
    ahead_.push_back(at);
  }
}

void Chores::planSurveys() {
  const Request& request = subject_.request();
  const std::vector<BoundStep>& steps = subject_.graph().steps;
  std::vector<NodePtr> nodes{shadedOf(shown_)};
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const bool compared = request.with_before && request.step == step;
    if (!steps[step].input) continue;
    if (compared) nodes.push_back(shadedOf(steps[step].input));
    if (hasGreyLevel(request.recipe.steps[step])) nodes.push_back(steps[step].input);
  }
  for (const NodePtr& node : nodes) {
    for (const Box& slice : request.boxesIn(node->info)) {
      const Survey* survey = subject_.findSurvey(*node, slice.c);
      if (survey == nullptr || !survey->finished()) to_count_.push_back({node, slice});
    }
  }
  surveys_planned_ = to_count_.size();
}

void Chores::planVolume() {
  const Index depth = shown_->info.shape.z;
  const Index slices = std::min(depth, slicesThatFit());
  if (slices < 2) return;
  const Index z = on_show_.front().slice.z.begin;
  const Index first = std::clamp<Index>(z - slices / 2, 0, depth - slices);
  const Index step = std::max<Index>(1, pieceVoxels() / on_show_.front().slice.voxels());
  for (Index begin = first; begin < first + slices; begin += step) {
    for (const auto& [node, slice] : on_show_)
      to_keep_.push_back({node, slice.withZ({begin, std::min(begin + step, first + slices)})});
  }
  std::ranges::stable_sort(to_keep_, {}, [z](const Target& piece) {
    return std::max(piece.slice.z.begin - z, z + 1 - piece.slice.z.end);
  });
}

void Chores::keep(const Job& job) {
  if (!std::exchange(touched_, true)) {
    // What is cached of them counts as used, so that the slices further away are the ones to make room.
    for (auto piece = to_keep_.rbegin(); piece != to_keep_.rend(); ++piece)
      evaluator_.touch(*piece->node, piece->slice);
    std::erase_if(to_keep_,
                  [this](const Target& piece) { return evaluator_.holds(*piece.node, piece.slice); });
    return;
  }
  evaluator_.fetch(*to_keep_.front().node, to_keep_.front().slice, job);
  to_keep_.pop_front();
}

std::optional<Position> Chores::nextAhead() const {
  if (ahead_.empty()) return std::nullopt;
  return ahead_.front();
}

void Chores::prefetch(const Job& job) {
  const Position at = ahead_.front();
  ahead_.pop_front();
  try {
    for (auto [node, box] : on_show_) {
      box.t = at.t;
      evaluator_.fetch(*node, box.slice(at.z), job);
    }
  } catch (const DeviceError&) {
    throw;
  } catch (const Error&) {
    // The user is told if the scrub does get there.
    ahead_.clear();
  }
}

void Chores::find(const Job& job) {
  subject_.find(evaluator_, to_find_.front(), job);
  to_find_.pop_front();
}

void Chores::giveUpFinding(std::string failure) {
  subject_.failToFind(to_find_.front(), std::move(failure));
  to_find_.clear();
}

bool Chores::isUnseen(const Target& target) const {
  return subject_.findSurvey(*target.node, target.slice.c) == nullptr;
}

bool Chores::needsFirstLook() const {
  return std::ranges::any_of(to_count_, [this](const Target& target) { return isUnseen(target); });
}

void Chores::load(const Job& job) {
  const auto unseen =
      std::ranges::find_if(to_count_, [this](const Target& target) { return isUnseen(target); });
  if (unseen != to_count_.end()) std::rotate(to_count_.begin(), unseen, unseen + 1);
  try {
    to_count_.empty() ? keep(job) : count(to_count_.front(), job);
  } catch (const DeviceError&) {
    throw;
  } catch (const Error&) {
    // Nobody has asked for this, so it is simply left undone.
    to_count_.empty() ? to_keep_.pop_front() : to_count_.pop_front();
  }
}

void Chores::count(const Target& target, const Job& job) {
  const Node& node = *target.node;
  const bool first_look = isUnseen(target);
  Survey& survey = subject_.survey(evaluator_, node, target.slice, job);
  if (first_look) return report_(subject_.outline());

  if (!survey.finished()) {
    // After a piece has failed, single slices keep as much as possible of what is whole.
    const Index plane_voxels = node.info.shape.y * node.info.shape.x;
    const Box piece = survey.nextPiece(warned_ ? std::min(plane_voxels, pieceVoxels()) : pieceVoxels());
    Histogram counts;
    try {
      counts = histogramOf(evaluator_, node, {piece}, job);
    } catch (const DeviceError&) {
      throw;
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error& error) {
      if (!std::exchange(warned_, true)) return report_(Warning{error.what()});
    }
    if (survey.add(piece, counts)) {
      report_(Counted{node.key, piece.c, survey.tally()});
      report_(subject_.outline());
    }
  }
  if (survey.finished()) to_count_.pop_front();
}

double Chores::fractionLoaded() const {
  if (to_count_.empty()) return 1;
  const Survey* survey = subject_.findSurvey(*to_count_.front().node, to_count_.front().slice.c);
  const auto done = static_cast<double>(surveys_planned_ - to_count_.size());
  return (done + (survey != nullptr ? survey->fraction() : 0)) / static_cast<double>(surveys_planned_);
}

Index Chores::slicesThatFit() const {
  if (subject_.isShownInParts(shown_)) return 0;
  Index bytes = 0;
  for (const NodePtr& node : subject_.lineage()) {
    for (const Box& box : subject_.request().boxesIn(node->info)) {
      bytes += box.y.size() * evaluator_.backend().pitchFor(BlockShape{box, node->info.type}.rowBytes());
    }
  }
  // The rest is for margins, scratch and the picture on show, and in other views for a reduced copy.
  const Index budget_bytes = evaluator_.memory().budget_bytes;
  const bool has_copy =
      subject_.request().cut.view != views::View::XY && bytes * shown_->info.shape.z > budget_bytes;
  return budget_bytes * (has_copy ? 1 : 2) / 3 / bytes;
}

Index Chores::pieceVoxels() const {
  constexpr Index kBudgetBytesPerVoxel = 64;
  return std::min(evaluator_.backend().pieceVoxels(),
                  evaluator_.memory().budget_bytes / kBudgetBytesPerVoxel);
}

}  // namespace lamina::preview
