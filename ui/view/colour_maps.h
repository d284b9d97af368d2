#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.h"

namespace lamina::ui {

/// The name that stands for the colours which a file gives a channel.
inline constexpr std::string_view kFileColours = "From the file";
/// Values are drawn as labels, whatever the limits. Its colour map is only a sample, for swatches.
inline constexpr std::string_view kLabelColours = "Labels";

/// It stands out from grey, and from the green and magenta of a composite.
inline constexpr Rgb kMaskColour{255, 196, 48};

Rgb labelColour(std::uint64_t label);
/// For objects that are coloured by a measurement. None is dark, since they lie on a dark image.
const ColourMap& measurementColours();

/// The colour maps that a channel can have, in the order of the menu.
std::vector<std::string> colourMapNames(const StackInfo& info, Index c);
/// The one that it has until the user chooses.
std::string defaultColourMap(const StackInfo& info, Index c);
/// Grey for a name that is none of colourMapNames().
ColourMap colourMap(std::string_view name, const StackInfo& info, Index c);

}  // namespace lamina::ui
