#pragma once

#include "pipeline/batch/inputs.h"

namespace lamina::batch {

/// The deepest folder that the roots of all inputs are in.
std::filesystem::path commonRoot(const std::vector<Input>& inputs);

/// The path from `root`, in a form that a spreadsheet takes for text: a folder ends in "/", and "./" comes
/// before what could pass for a number, a date or a formula.
std::string nameFrom(const std::filesystem::path& root, const std::filesystem::path& path, bool is_folder);

/// One for each series, or for the one that is chosen, with its name and its stem.
std::vector<Item> itemsOf(const std::vector<Input>& inputs, std::optional<Index> series);

}  // namespace lamina::batch
