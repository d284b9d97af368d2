#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.h"

// A colour map goes by one name on the command line and in project files: "fire", or "#ff8000" for the ramp
// from black to that colour.
namespace lamina {

/// The colours which a file gives a channel.
inline constexpr std::string_view kFileColours = "file";
/// Values are drawn as labels, whatever the limits. Its colour map is only a sample, for swatches.
inline constexpr std::string_view kLabelColours = "labels";

/// It stands out from grey, and from the green and magenta of a composite.
inline constexpr Rgb kMaskColour{255, 196, 48};

struct NamedColourMap {
  std::string_view name;
  /// For people.
  std::string_view title;
  /// Maps of one family stand together in a menu.
  int family;
  ColourMap colours;
};

/// In the order of the menu.
const std::vector<NamedColourMap>& builtInColourMaps();
/// Takes a title for a name, and "gray" for "grey". Nothing if there is no such map.
std::optional<ColourMap> findColourMap(std::string_view name);
/// The name of the one that a channel has until the user chooses.
std::string defaultColourMap(const StackInfo& info, Index c);

/// "#ff8000", both ways.
std::string formatColour(Rgb colour);
std::optional<Rgb> parseColour(std::string_view text);

/// Stretches at least one colour to 256, as ImageJ does.
ColourMap stretchedColours(std::span<const Rgb> colours);

Rgb labelColour(std::uint64_t label);
/// For objects that are coloured by a measurement. None is dark, since they lie on a dark image.
const ColourMap& measurementColours();

}  // namespace lamina
