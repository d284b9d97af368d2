#include "ui/recipe/starting_recipes.h"

#include <QObject>

#include "ui/forms/argument_rules.h"

namespace lamina::ui {

Recipe StartingRecipe::fittedTo(const Recipe& present, const RecipeStatus& status) const {
  Recipe recipe;
  std::optional<StackInfo> input = status.source;
  for (std::size_t i = 0; i < std::min(present.steps.size(), status.steps.size()); ++i) {
    const std::string& op = present.steps[i].op;
    if (operationOf(present.steps[i]).group != "Geometry" && op != "align" && op != "clear") break;
    recipe.steps.push_back(present.steps[i]);
    input = status.steps[i].result;
  }
  for (Step step : steps) {
    step.arguments.merge(startingArguments(operationOf(step), {.input = input}));
    recipe.steps.push_back(std::move(step));
  }
  return recipe;
}

std::vector<StartingRecipe> startingRecipes() {
  return {
      {QObject::tr("Count Nuclei"),
       QObject::tr("Segments and measures nuclei. Set their diameter in the first step."),
       {{"segment-nuclei"}, {"measure"}}},
      {QObject::tr("Count Spots"),
       QObject::tr("Finds bright spots and lists their positions. Set their size, then the threshold."),
       {{"find-spots"}}},
      {QObject::tr("Porosity"),
       QObject::tr(
           "Takes the dark phase for pores, so the foreground is the porosity. Switch the median on for "
           "a noisy scan."),
       {{.op = "median", .arguments = {{"radius", "1"}}, .enabled = false},
        {"threshold", {{"method", "otsu"}, {"below", "true"}}}}},
      {QObject::tr("Remove Background"),
       QObject::tr("Takes away an uneven background. Make the radius larger than the objects."),
       {{"subtract-background"}}},
  };
}

}  // namespace lamina::ui
