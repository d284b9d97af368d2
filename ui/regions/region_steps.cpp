#include "ui/regions/region_steps.h"

#include <QUndoStack>

#include "ops/steps/areas.h"
#include "regions/pixels.h"
#include "ui/forms/argument_rules.h"
#include "ui/recipe/recipe_document.h"

namespace lamina::ui {
namespace {

Step clearingOutside(const regions::Regions& regions) {
  std::vector<SliceArea> areas(regions.size());
  std::ranges::transform(regions, areas.begin(), regions::areaOf);
  return {"clear", {{"area", formatAreas(areas)}, {"positions", "source"}}};
}

bool onlyOmits(const Step& step) {
  const auto is = [&](const char* name, const std::string& choice) {
    return valueOf(operationOf(step).parameter(name), step.arguments) == Value(choice);
  };
  return step.op == "clear" && step.enabled && is("mode", "omit") && is("side", "outside");
}

}  // namespace

void addClearOutside(RecipeDocument& recipe, const regions::Regions& areas) {
  recipe.addStep(clearingOutside(areas));
}

void limitThreshold(RecipeDocument& recipe, const regions::Regions& areas) {
  Step omit = clearingOutside(areas);
  omit.arguments["mode"] = "omit";
  int index = recipe.selected();
  while (index >= 0 && (recipe.step(index).op != "threshold" || !recipe.step(index).enabled)) --index;

  recipe.undoStack().beginMacro(QObject::tr("Threshold Within Region"));
  if (index < 0) {
    recipe.addStep("threshold");
    index = recipe.selected();
  }
  if (index > 0 && recipe.step(index).from.empty() && onlyOmits(recipe.step(index - 1))) {
    Step earlier = recipe.step(index - 1);
    earlier.arguments = omit.arguments;
    recipe.changeStep(index - 1, earlier, {});
  } else {
    recipe.interpose(index, omit, {});
  }
  recipe.undoStack().endMacro();
}

}  // namespace lamina::ui
