#pragma once

#include <QString>
#include <vector>

#include "pipeline/recipe.h"
#include "ui/recipe/step_status.h"

namespace lamina::ui {

/// The steps of a common job, to be tuned.
struct StartingRecipe {
  QString title{};
  QString help{};
  std::vector<Step> steps{};

  /// After the geometry, drift correction and clearing that `present` begins with, and with starting values
  /// that suit their result for all that `steps` leave open.
  Recipe fittedTo(const Recipe& present, const RecipeStatus& status) const;
};

std::vector<StartingRecipe> startingRecipes();

}  // namespace lamina::ui
