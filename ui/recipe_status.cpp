#include "ui/recipe_status.h"

#include <algorithm>

namespace lamina::ui {
namespace {

std::optional<StackInfo> infoOfNode(const NodePtr& node) {
  if (!node) return std::nullopt;
  return node->info;
}

}  // namespace

bool sameOperations(const Recipe& first, const Recipe& second) {
  return std::ranges::equal(first.steps, second.steps, {}, &Step::op, &Step::op);
}

RecipeStatus recipeStatus(const preview::Outline& outline, const preview::Frame* frame,
                          const preview::Activity& activity) {
  RecipeStatus status{outline.request->dataset->name, infoOfNode(outline.source)};
  for (std::size_t index = 0; index < outline.steps.size(); ++index) {
    const preview::StepReport& step = outline.steps[index];
    const bool running =
        frame == nullptr && activity.kind == preview::Activity::Kind::Picture && activity.step == index;
    status.steps.push_back(
        {.input = infoOfNode(step.input),
         .result = infoOfNode(step.result),
         .input_range = step.input_range,
         .failure = step.failure,
         .notes = step.notes,
         .values = step.values,
         .has_table = step.has_table,
         .seconds = step.seconds,
         .progress = running ? std::optional(activity.fraction) : std::nullopt,
         .cancelled = frame != nullptr && frame->cancelled && frame->failed_step == index});
  }
  return status;
}

}  // namespace lamina::ui
