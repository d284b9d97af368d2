#include "ui/recipe_status.h"

#include <algorithm>

#include "pipeline/lineage.h"
#include "pipeline/preview/objects.h"
#include "ui/forms/argument_rules.h"

namespace lamina::ui {
namespace {

std::optional<StackInfo> infoOfNode(const NodePtr& node) {
  if (!node) return std::nullopt;
  return node->info;
}

/// Takes the value of that name out of `values`.
std::optional<double> takeValue(std::vector<std::pair<std::string, double>>& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &std::pair<std::string, double>::first);
  if (found == values.end()) return std::nullopt;
  const double value = found->second;
  values.erase(found);
  return value;
}

}  // namespace

bool sameOperations(const Recipe& first, const Recipe& second) {
  return std::ranges::equal(first.steps, second.steps, {}, &Step::op, &Step::op);
}

RecipeStatus recipeStatus(const preview::Outline& outline, const preview::Request& newest,
                          const preview::Frame* frame, const preview::Activity& activity) {
  RecipeStatus status{outline.request->dataset->name, infoOfNode(outline.source)};
  for (std::size_t index = 0; index < outline.steps.size(); ++index) {
    const preview::StepReport& step = outline.steps[index];
    const bool running =
        frame == nullptr && activity.kind == preview::Activity::Kind::Picture && activity.step == index;
    std::vector<std::pair<std::string, double>> values = step.findings.values;
    const std::optional<double> objects = takeValue(values, "objects");
    const std::optional<double> foreground = takeValue(values, "foreground");
    const std::optional<double> spots = takeValue(values, "spots");
    std::erase(values, std::pair<std::string, double>{"missed", 0});
    const bool counts =
        step.result && step.result != step.input &&
        (step.result->info.kind != StackKind::Intensity || preview::onlyMeasures(*step.result));
    const bool points = operationOf(outline.request->recipe.steps[index]).anchor != nullptr && step.input &&
                        outline.request->sharesSteps(newest, index);
    std::vector<std::string> notes = step.notes;
    if (!step.findings.warning.empty()) notes.push_back(step.findings.warning);
    status.steps.push_back(
        {.input = infoOfNode(step.input),
         .result = infoOfNode(step.result),
         .trail = points ? std::optional(trailOf(*step.input)) : std::nullopt,
         .input_range = step.input_range,
         .input_histogram = step.input_histogram,
         .failure = step.failure,
         .notes = std::move(notes),
         .values = std::move(values),
         .counts = counts && (!step.findings.complete || objects || spots || foreground),
         .objects = objects,
         .spots = spots,
         .foreground = foreground,
         .after_omission = step.result && followsOmission(*step.result),
         .outdated = step.findings.outdated,
         .has_table = step.findings.table != nullptr,
         .seconds = step.seconds,
         .progress = running ? std::optional(activity.fraction) : std::nullopt,
         .cancelled = frame != nullptr && frame->cancelled && frame->failed_step == index});
  }
  return status;
}

void nameChannels(RecipeStatus& status, const Appearance& appearance) {
  const auto name = [&](std::optional<StackInfo>& info) {
    for (Index c = 0; info && c < info->shape.c; ++c) {
      const auto style = appearance.styles.find(info->originOf(c));
      if (style == appearance.styles.end() || style->second.name.empty()) continue;
      info->channels.resize(info->shape.c);
      info->channels[c].name = style->second.name;
    }
  };
  name(status.source);
  for (StepStatus& step : status.steps) {
    name(step.input);
    name(step.result);
  }
}

}  // namespace lamina::ui
