#pragma once

#include "figure/look/appearance.h"
#include "pipeline/preview/reports.h"
#include "ui/recipe/step_status.h"

namespace lamina::ui {

/// Whether the steps of the two pair up, though their arguments may differ.
bool sameOperations(const Recipe& first, const Recipe& second);

/// A previewer's reports, as the recipe panel takes them. `frame` is null while one is awaited.
RecipeStatus recipeStatus(const preview::Outline& outline, const preview::Request& newest,
                          const preview::Frame* frame, const preview::Activity& activity);

/// Gives the channels of the source and of every step the names that the user has chosen.
void nameChannels(RecipeStatus& status, const Appearance& appearance);

}  // namespace lamina::ui
