#pragma once

#include <string>
#include <vector>

#include "pipeline/recipe.h"

// The names by which steps refer to each other.
namespace lamina::ui {

inline constexpr std::string_view kSourceName = "source";

/// What the step takes as its input and as second images, without the source and files.
std::vector<std::string> referencesOf(const Step& step);

/// Each step's name or, if it has none, the one that it would get. That is never one that some step still
/// refers to, so a broken reference does not come to mean something else.
std::vector<std::string> resultNames(const Recipe& recipe);

/// `recipe` with one step changed. References follow a new name, and an earlier step that `step` refers to
/// by resultNames() gets that name.
Recipe withStep(Recipe recipe, int index, const Step& step);

/// Throws UsageError if the step cannot have this name. An empty one takes its name away.
void checkStepName(const Recipe& recipe, int index, const std::string& name);

/// Which result the step needs and cannot have, and what to do about it. Empty if all is well.
std::string brokenReference(const Recipe& recipe, int index);

}  // namespace lamina::ui
