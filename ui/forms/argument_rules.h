#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/operation.h"
#include "pipeline/recipe.h"
#include "ui/recipe/step_status.h"

// What a declaration means for arguments that are still being edited, and so may be incomplete or wrong.
namespace lamina::ui {

/// One without parameters if the step's is unknown.
const Operation& operationOf(const Step& step);

/// What was given, or else the default. Nothing if there is neither, or if the text is not valid.
std::optional<Value> valueOf(const Parameter& parameter, const ArgumentTexts& arguments);

template <class T>
std::optional<T> valueAs(const std::optional<Value>& value) {
  return value && std::holds_alternative<T>(*value) ? std::optional(std::get<T>(*value)) : std::nullopt;
}

/// The parameters that are given `instead_of` this one.
std::vector<const Parameter*> alternativesTo(const Operation& operation, const Parameter& parameter);
/// Whether the choice that the parameter `depends_on` lets it have a meaning.
bool isRelevant(const Operation& operation, const Parameter& parameter, const ArgumentTexts& arguments);
/// Whether the parameter is relevant and is on the side of its alternatives that is taken.
bool isInUse(const Operation& operation, const Parameter& parameter, const ArgumentTexts& arguments);

/// Whether it is a size that can be in 3D or slice by slice.
bool hasDepthSwitch(const Parameter& parameter);

/// What a slider for the parameter covers, if it can have one.
std::optional<Interval> sliderRange(const Parameter& parameter, const StepStatus& status);

/// A value to begin with, for a parameter that is brought into use. Empty for a file, which has to be chosen.
std::string startingText(const Operation& operation, const Parameter& parameter, const StepStatus& status);
/// The arguments of a new step, which may have been asked for by one of its other names.
ArgumentTexts startingArguments(const Operation& operation, const StepStatus& status,
                                const std::string& other_name = {});
/// The operation's `guess_note`, for the arguments that are still as it guessed them. Empty if none is.
std::string describeGuesses(const Operation& operation, const ArgumentTexts& arguments,
                            const StepStatus& status);

}  // namespace lamina::ui
