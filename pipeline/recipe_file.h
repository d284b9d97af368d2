#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "pipeline/recipe.h"

namespace lamina {

/// With every argument written out, defaults too, and one step to a line.
std::string recipeToJson(const Recipe& recipe);
/// Takes a file's bytes as any editor saves them. Throws UsageError.
Recipe recipeFromJson(std::string_view bytes);

/// Reads a recipe file, or the recipe in a stack that Lamina saved. Throws Error if the file cannot be read,
/// and UsageError if it holds no valid recipe.
Recipe loadRecipe(const std::filesystem::path& path);
/// Throws Error, also if the file exists and `overwrite` is false.
void saveRecipe(const Recipe& recipe, const std::filesystem::path& path, bool overwrite);

}  // namespace lamina
