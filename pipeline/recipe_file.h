#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "pipeline/recipe.h"

namespace lamina {

/// With every argument written out, defaults too, and one step to a line.
std::string recipeToJson(const Recipe& recipe);
/// To be kept in the result. A stack that is only converted is still what its own recipe, `of_input`, made.
std::string recipeOfResult(const Recipe& recipe, const std::string& of_input);
/// Takes a file's bytes as any editor saves them. Throws UsageError.
Recipe recipeFromJson(std::string_view bytes);

/// Reads a recipe file, or the recipe in a stack that Lamina saved. Throws Error if the file cannot be read,
/// and UsageError if it holds no valid recipe.
Recipe loadRecipe(const std::filesystem::path& path);
/// Throws Error, also if the file exists and `overwrite` is false.
void saveRecipe(const Recipe& recipe, const std::filesystem::path& path, bool overwrite);

/// Links among the folders are followed, so that a folder has one name. The file keeps its own.
std::filesystem::path inFull(const std::filesystem::path& path);
/// With its files named as a file in `folder` names them: from there if they are in or below it, and
/// otherwise in full. `folder` is as inFull() gives it.
Recipe recipeForFolder(const Recipe& recipe, const std::filesystem::path& folder);
/// The other way round.
Recipe recipeFromFolder(const Recipe& recipe, const std::filesystem::path& folder);
/// With its files by their names alone.
Recipe withoutFolders(const Recipe& recipe);
/// The files that are named by the steps that are switched on.
std::vector<std::filesystem::path> sideFilesOf(Recipe recipe);

}  // namespace lamina
