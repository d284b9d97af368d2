#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.h"

namespace lamina::ui {

/// The name that stands for the colours which a file gives a channel.
inline constexpr std::string_view kFileColours = "From the file";
/// Black for 0, and bright colours that differ from their neighbours for the rest.
inline constexpr std::string_view kLabelColours = "Labels";

/// The colour maps that a channel can have, in the order of the menu.
std::vector<std::string> colourMapNames(const StackInfo& info, Index c);
/// The one that it has until the user chooses.
std::string defaultColourMap(const StackInfo& info, Index c);
/// Grey for a name that is none of colourMapNames().
ColourMap colourMap(std::string_view name, const StackInfo& info, Index c);

}  // namespace lamina::ui
