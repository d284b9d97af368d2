#include "figure/look/colour_maps.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.h"
#include "figure/look/colour_tables.h"
#include "ops/shade.h"

namespace lamina {
namespace {

constexpr Rgb kBlack{0, 0, 0};
constexpr Rgb kWhite{255, 255, 255};

Rgb rgbOfNumber(std::uint32_t number) {
  return {static_cast<std::uint8_t>(number >> 16), static_cast<std::uint8_t>(number >> 8),
          static_cast<std::uint8_t>(number)};
}

ColourMap tabulated(std::span<const std::uint32_t> table) {
  std::vector<Rgb> colours(table.size());
  std::ranges::transform(table, colours.begin(), rgbOfNumber);
  return stretchedColours(colours);
}

/// `shade` gives red, green and blue, which are held from 0 to 1, for a place from 0 to 1.
ColourMap computed(std::array<double, 3> (*shade)(double)) {
  const auto level = [](double part) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
  };
  ColourMap colours;
  for (int entry = 0; entry < 256; ++entry) {
    const auto [red, green, blue] = shade(entry / 255.0);
    colours[entry] = {level(red), level(green), level(blue)};
  }
  return colours;
}

/// 0 at `from` and 1 at `to`.
double rise(double at, double from, double to) {
  return (at - from) / (to - from);
}

std::array<double, 3> spectrumAt(double at) {
  return {std::abs(6 * at - 3) - 1, 2 - std::abs(6 * at - 2), 2 - std::abs(6 * at - 4)};
}

std::array<double, 3> hotAt(double at) {
  return {0.0416 + 0.9584 * rise(at, 0, 23.0 / 63), rise(at, 23.0 / 63, 47.0 / 63), rise(at, 47.0 / 63, 1)};
}

std::array<double, 3> jetAt(double at) {
  return {std::min(rise(at, 0.35, 0.66), rise(at, 1.11, 0.89)),
          std::min(rise(at, 0.125, 0.375), rise(at, 0.91, 0.64)),
          std::min(rise(at, -0.11, 0.11), rise(at, 0.65, 0.34))};
}

std::array<double, 3> blueWhiteRedAt(double at) {
  return {2 * at, 1 - std::abs(2 * at - 1), 2 - 2 * at};
}

/// Straight lines between evenly spaced colours.
ColourMap gradientThrough(const std::vector<Rgb>& stops) {
  const int spans = static_cast<int>(stops.size()) - 1;
  ColourMap colours;
  for (int entry = 0; entry < 256; ++entry) {
    const int span = std::min(entry * spans / 255, spans - 1);
    const int along = entry * spans - span * 255;
    const auto mix = [&](std::uint8_t Rgb::*part) {
      return static_cast<std::uint8_t>(
          (stops[span].*part * (255 - along) + stops[span + 1].*part * along + 127) / 255);
    };
    colours[entry] = {mix(&Rgb::red), mix(&Rgb::green), mix(&Rgb::blue)};
  }
  return colours;
}

ColourMap saturationColours() {
  ColourMap colours = colourRamp(kWhite);
  colours.front() = {0, 0, 255};
  colours.back() = {255, 0, 0};
  return colours;
}

ColourMap labelColours() {
  ColourMap colours{};
  for (int entry = 1; entry < 256; ++entry) colours[entry] = labelColour(1 + entry / 32);
  return colours;
}

}  // namespace

const std::vector<NamedColourMap>& builtInColourMaps() {
  static const std::vector<NamedColourMap> maps = {
      {"grey", "Grey", 0, colourRamp(kWhite)},
      {"inverted-grey", "Inverted grey", 0, colourRamp(kBlack, kWhite)},
      {"hilo", "Mark saturation", 0, saturationColours()},
      {kLabelColours, "Labels", 0, labelColours()},
      {"red", "Red", 1, colourRamp({255, 0, 0})},
      {"green", "Green", 1, colourRamp({0, 255, 0})},
      {"blue", "Blue", 1, colourRamp({0, 0, 255})},
      {"cyan", "Cyan", 1, colourRamp({0, 255, 255})},
      {"magenta", "Magenta", 1, colourRamp({255, 0, 255})},
      {"yellow", "Yellow", 1, colourRamp({255, 255, 0})},
      {"viridis", "Viridis", 2, tabulated(kViridisTable)},
      {"magma", "Magma", 2, tabulated(kMagmaTable)},
      {"inferno", "Inferno", 2, tabulated(kInfernoTable)},
      {"plasma", "Plasma", 2, tabulated(kPlasmaTable)},
      {"fire", "Fire", 3, tabulated(kFireTable)},
      {"ice", "Ice", 3, tabulated(kIceTable)},
      {"spectrum", "Spectrum", 3, computed(spectrumAt)},
      {"hot", "Hot", 3, computed(hotAt)},
      {"jet", "Jet", 3, computed(jetAt)},
      {"bwr", "Blue, white, red", 3, computed(blueWhiteRedAt)},
  };
  return maps;
}

std::optional<ColourMap> findColourMap(std::string_view name) {
  if (const std::optional<Rgb> colour = parseColour(name)) return colourRamp(*colour);
  std::string wanted = lowerCase(name);
  if (wanted == "gray" || wanted == "grays") wanted = "grey";
  for (const NamedColourMap& map : builtInColourMaps()) {
    if (wanted == map.name || wanted == lowerCase(map.title)) return map.colours;
  }
  return std::nullopt;
}

std::string defaultColourMap(const StackInfo& info, Index c) {
  if (info.kind == StackKind::Labels) return std::string(kLabelColours);
  // A mask of one channel is white on black, whatever the colours of the image that it came from.
  if (info.shape.c == 1 && info.kind == StackKind::Mask) return "grey";
  if (info.channel(c).colours) return std::string(kFileColours);
  if (info.shape.c == 1) return "grey";
  // Two channels get a pair that the colour-blind can tell apart, and more get ImageJ's order.
  if (info.shape.c == 2) return c == 0 ? "green" : "magenta";
  constexpr std::array kOrder = {"red", "green", "blue", "grey", "cyan", "magenta", "yellow"};
  return kOrder[c % kOrder.size()];
}

std::string formatColour(Rgb colour) {
  std::string text = "#";
  for (int shift = 20; shift >= 0; shift -= 4) text += "0123456789abcdef"[packPixel(colour) >> shift & 15];
  return text;
}

std::optional<Rgb> parseColour(std::string_view text) {
  if (text.size() != 7 || text.front() != '#') return std::nullopt;
  std::uint32_t number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, number, 16).ptr != end) return std::nullopt;
  return rgbOfNumber(number);
}

ColourMap stretchedColours(std::span<const Rgb> colours) {
  ColourMap map;
  for (std::size_t entry = 0; entry < map.size(); ++entry) {
    const std::size_t below = entry * colours.size() / 256;
    const std::size_t above = std::min(below + 1, colours.size() - 1);
    const std::size_t along = entry * colours.size() % 256;
    const auto mix = [&](std::uint8_t Rgb::*part) {
      return static_cast<std::uint8_t>((colours[below].*part * (256 - along) + colours[above].*part * along) /
                                       256);
    };
    map[entry] = {mix(&Rgb::red), mix(&Rgb::green), mix(&Rgb::blue)};
  }
  return map;
}

Rgb labelColour(std::uint64_t label) {
  return rgbOfNumber(labelPixel(label));
}

const ColourMap& measurementColours() {
  static const ColourMap colours =
      gradientThrough({{104, 84, 255}, {40, 160, 255}, {40, 215, 175}, {170, 230, 70}, {255, 235, 60}});
  return colours;
}

}  // namespace lamina
