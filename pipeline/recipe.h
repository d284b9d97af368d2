#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/parameter.h"

namespace lamina {

struct Step {
  /// The name of its operation.
  std::string op{};
  ArgumentTexts arguments{};
  /// as=: what later steps call its result.
  std::string name{};
  /// from=: "source" or the name of an earlier step. Empty for the step before.
  std::string from{};
  /// channels=: the channels that it changes. Empty for all.
  std::vector<Index> channels{};
  /// A step that is switched off hands its input on.
  bool enabled = true;

  bool operator==(const Step&) const = default;
};

/// A plain value, which knows no stack.
struct Recipe {
  std::vector<Step> steps{};

  bool operator==(const Recipe&) const = default;
};

/// Reads `NAME KEY=VALUE ...`, where a value with spaces is in double quotes. Throws UsageError.
Step parseStep(std::string_view text);
/// The text that parseStep reads back.
std::string formatStep(const Step& step);

/// Checks all that can be checked without a stack: operations, arguments, and the names by which steps refer
/// to each other. Throws UsageError, naming the step.
void checkRecipe(const Recipe& recipe);

}  // namespace lamina
