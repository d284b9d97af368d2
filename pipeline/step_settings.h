#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pipeline/recipe.h"

// What a step's two spellings, as a line of text and as JSON, have in common.
namespace lamina {

/// Keys and values as they were typed: an operation's arguments, and as, from, channels and enabled.
using StepSettings = std::vector<std::pair<std::string, std::string>>;

/// Takes the operation's name and the keys in any letter case. Throws UsageError for one that is unknown or
/// repeated. The arguments' values are left to checkRecipe.
Step makeStep(std::string_view op, const StepSettings& settings);

/// "0,2".
std::string formatChannels(const std::vector<Index>& channels);

}  // namespace lamina
