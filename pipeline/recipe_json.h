#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "pipeline/recipe.h"

// The format of a recipe file. Paths go through as they are: pipeline/recipe_file.h says where they start.
namespace lamina {

/// Throws UsageError if a step's arguments are wrong.
std::string writeRecipeJson(const Recipe& recipe);
/// UTF-8 or UTF-16. The recipe is checked. Throws UsageError.
Recipe readRecipeJson(std::string_view bytes);

/// Likewise for the list of steps alone, as it is within another file.
std::string writeStepsJson(const Recipe& recipe);
Recipe readStepsJson(const nlohmann::json& steps);

}  // namespace lamina
