#include "ui/recipe/step_names.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "ui/forms/argument_rules.h"

namespace lamina::ui {
namespace {

/// The step's second images that are results of steps.
std::vector<std::pair<const Parameter*, ImageName>> namedImagesOf(const Step& step) {
  std::vector<std::pair<const Parameter*, ImageName>> images;
  for (const Parameter& parameter : operationOf(step).parameters) {
    if (parameter.type != ParameterType::Image) continue;
    const std::optional<ImageName> image = valueAs<ImageName>(valueOf(parameter, step.arguments));
    if (image && !image->step.empty()) images.emplace_back(&parameter, *image);
  }
  return images;
}

void renameReferences(Step& step, const std::string& old_name, const std::string& new_name) {
  if (step.from == old_name) step.from = new_name;
  for (auto& [parameter, image] : namedImagesOf(step)) {
    if (image.step != old_name) continue;
    image.step = new_name;
    step.arguments[parameter->name] = formatValue(*parameter, image);
  }
}

bool refersTo(const Step& step, const std::string& name) {
  return std::ranges::count(referencesOf(step), name) > 0;
}

/// The number of steps if none has the name.
int indexOfName(const Recipe& recipe, const std::string& name) {
  return static_cast<int>(std::ranges::find(recipe.steps, name, &Step::name) - recipe.steps.begin());
}

}  // namespace

std::vector<std::string> referencesOf(const Step& step) {
  std::vector<std::string> names;
  if (!step.from.empty()) names.push_back(step.from);
  for (const auto& [parameter, image] : namedImagesOf(step)) names.push_back(image.step);
  std::erase(names, kSourceName);
  return names;
}

std::vector<std::string> resultNames(const Recipe& recipe) {
  std::set<std::string> taken;
  for (const Step& step : recipe.steps) {
    taken.insert(step.name);
    for (const std::string& name : referencesOf(step)) taken.insert(name);
  }
  std::vector<std::string> names;
  for (const Step& step : recipe.steps) {
    std::string name = step.name.empty() ? step.op : step.name;
    for (int number = 2; step.name.empty() && !taken.insert(name).second; ++number) {
      name = concat(step.op, "-", number);
    }
    names.push_back(name);
  }
  return names;
}

Recipe withStep(Recipe recipe, int index, const Step& step) {
  const std::vector<std::string> names = resultNames(recipe);
  const std::string old_name = std::exchange(recipe.steps.at(index), step).name;
  for (int i = 0; i < index; ++i) {
    if (refersTo(step, names[i])) recipe.steps[i].name = names[i];
  }
  if (!old_name.empty() && !step.name.empty() && old_name != step.name) {
    for (Step& other : recipe.steps) renameReferences(other, old_name, step.name);
  }
  return recipe;
}

void checkStepName(const Recipe& recipe, int index, const std::string& name) {
  const int count = static_cast<int>(recipe.steps.size());
  if (name.empty()) {
    for (int i = 0; i < count; ++i) {
      if (!refersTo(recipe.steps[i], recipe.steps.at(index).name)) continue;
      throw UsageError(concat("Step ", i + 1, " uses this result, so it needs a name."));
    }
  } else if (const int owner = indexOfName(recipe, name); owner != index && owner < count) {
    throw UsageError(concat("Step ", owner + 1, " already has this name."));
  } else if (lowerCase(name) == kSourceName || lowerCase(name) == "file") {
    throw UsageError(concat("'", name, "' has a meaning of its own. Choose another name."));
  } else if (name.find(':') != std::string::npos) {
    throw UsageError("A name cannot have a colon.");
  }
}

std::string brokenReference(const Recipe& recipe, int index) {
  for (const std::string& name : referencesOf(recipe.steps.at(index))) {
    const int owner = indexOfName(recipe, name);
    if (owner < index) continue;
    if (owner == index || owner == std::ssize(recipe.steps)) {
      return concat("It uses '", name, "', but no earlier step has that name. Choose another result.");
    }
    return concat("It uses '", name, "', which step ", owner + 1,
                  " makes only later. Move it below that step, or choose another result.");
  }
  return {};
}

}  // namespace lamina::ui
