#pragma once

#include <string>

#include "pipeline/recipe.h"
#include "ui/recipe/step_status.h"

// What a step's row says.
namespace lamina::ui {

/// The settings in one line, such as "channel 1 · radius 2 px · box".
std::string describeSettings(const Step& step);
/// "threshold 108".
std::string describeValues(const StepStatus& status);
/// "1 object" or "12,034 objects", for the noun "object". With no noun, only the number.
std::string describeCount(std::size_t count, std::string_view noun);
/// "39 objects · 12.4% foreground", or what is known of that.
std::string describeObjects(const StepStatus& status);
/// "0.4 ms", "1.2 s" or "3 min 5 s".
std::string describeSeconds(double seconds);
/// Why the step cannot run on any stack. Empty if nothing is wrong with it.
std::string describeProblem(const Recipe& recipe, int index);

}  // namespace lamina::ui
