#pragma once

#include <span>
#include <vector>

#include "core/stack_info.h"

namespace lamina::io {

/// Red, green and blue, and alpha if `count` is above 3.
std::vector<Channel> rgbChannels(Index count);

/// How to show values that are indices into `palette`.
Channel paletteChannel(std::span<const Rgb> palette);

/// The map of a picture whose least value is white.
ColourMap invertedGreys();

/// Six hexadecimal digits: RRGGBB.
std::optional<Rgb> parseHexColour(std::string_view text);
std::string formatHexColour(Rgb colour);

}  // namespace lamina::io
