#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/dataset.h"
#include "pipeline/recipe.h"

namespace lamina::ui {

/// `word` as one argument in a POSIX shell.
std::string shellQuoted(const std::string& word);

/// Those for its axes, its spacing and its raw format.
std::vector<std::string> readingOptionsOf(const io::OpenOptions& reading);

/// The `lamina-cli` command that runs the recipe and saves the result beside the input. It works from any
/// folder. Without inputs it has INPUT and OUTPUT.tif, for the user to replace.
std::string commandFor(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
                       const std::vector<std::string>& options = {});

}  // namespace lamina::ui
