#include "io/colours.h"

#include <algorithm>
#include <charconv>

namespace lamina::io {

std::vector<Channel> rgbChannels(Index count) {
  std::vector<Channel> channels = {{"Red", colourRamp({255, 0, 0})},
                                   {"Green", colourRamp({0, 255, 0})},
                                   {"Blue", colourRamp({0, 0, 255})}};
  // Black, so that an opaque picture is not washed out when its channels are added up.
  if (count > 3) channels.push_back({"Alpha", colourRamp({})});
  return channels;
}

Channel paletteChannel(std::span<const Rgb> palette) {
  if (palette.size() < 2) return {};
  const Index last = std::ssize(palette) - 1;
  ColourMap colours;
  for (Index i = 0; i < 256; ++i) colours[i] = palette[(i * last + 127) / 255];
  if (colours == colourRamp({255, 255, 255})) return {};

  // A gradient may be stretched over any range. Other palettes mean something only at their own indices.
  const auto rises = [&](std::uint8_t Rgb::*part) { return std::ranges::is_sorted(colours, {}, part); };
  if (last >= 255 && rises(&Rgb::red) && rises(&Rgb::green) && rises(&Rgb::blue)) return {.colours = colours};
  return {.colours = colours, .display_range = Interval{0, static_cast<double>(last)}};
}

ColourMap invertedGreys() {
  return colourRamp({}, {255, 255, 255});
}

std::optional<Rgb> parseHexColour(std::string_view text) {
  std::uint32_t value = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != 6 || std::from_chars(text.data(), end, value, 16).ptr != end) return std::nullopt;
  const auto part = [value](int shift) { return static_cast<std::uint8_t>(value >> shift); };
  return Rgb{part(16), part(8), part(0)};
}

std::string formatHexColour(Rgb colour) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const int part : {colour.red, colour.green, colour.blue})
    text += {kDigits[part / 16], kDigits[part % 16]};
  return text;
}

}  // namespace lamina::io
