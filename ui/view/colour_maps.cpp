#include "ui/view/colour_maps.h"

#include <algorithm>

#include "ops/shade.h"

namespace lamina::ui {
namespace {

constexpr Rgb kBlack{0, 0, 0};
constexpr Rgb kWhite{255, 255, 255};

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

ColourMap clippingColours() {
  ColourMap colours = colourRamp(kWhite);
  colours.front() = {0, 64, 255};
  colours.back() = {255, 0, 0};
  return colours;
}

ColourMap labelColours() {
  ColourMap colours{};
  for (int entry = 1; entry < 256; ++entry) colours[entry] = labelColour(1 + entry / 32);
  return colours;
}

struct NamedColours {
  std::string_view name;
  ColourMap colours;
};

const std::vector<NamedColours>& builtInColours() {
  static const std::vector<NamedColours> maps = {
      {"Grey", colourRamp(kWhite)},
      {"Inverted grey", colourRamp(kBlack, kWhite)},
      {"Red", colourRamp({255, 0, 0})},
      {"Green", colourRamp({0, 255, 0})},
      {"Blue", colourRamp({0, 0, 255})},
      {"Cyan", colourRamp({0, 255, 255})},
      {"Magenta", colourRamp({255, 0, 255})},
      {"Yellow", colourRamp({255, 255, 0})},
      {"Fire",
       gradientThrough(
           {kBlack, {50, 5, 130}, {165, 15, 130}, {240, 75, 25}, {255, 160, 0}, {255, 230, 60}, kWhite})},
      {"Ocean", gradientThrough({kBlack, {20, 40, 110}, {20, 115, 165}, {60, 190, 190}, {235, 255, 245}})},
      {"Forest",
       gradientThrough({{50, 10, 80}, {55, 85, 140}, {30, 145, 140}, {100, 200, 95}, {250, 235, 50}})},
      {"Blue to red",
       gradientThrough({{30, 60, 170}, {130, 170, 235}, {240, 240, 240}, {240, 145, 115}, {170, 15, 35}})},
      {"Mark clipping", clippingColours()},
      {kLabelColours, labelColours()},
  };
  return maps;
}

}  // namespace

Rgb labelColour(std::uint64_t label) {
  const std::uint32_t pixel = labelPixel(label);
  return {static_cast<std::uint8_t>(pixel >> 16), static_cast<std::uint8_t>(pixel >> 8),
          static_cast<std::uint8_t>(pixel)};
}

const ColourMap& measurementColours() {
  static const ColourMap colours =
      gradientThrough({{104, 84, 255}, {40, 160, 255}, {40, 215, 175}, {170, 230, 70}, {255, 235, 60}});
  return colours;
}

std::vector<std::string> colourMapNames(const StackInfo& info, Index c) {
  std::vector<std::string> names;
  if (info.channel(c).colours) names.emplace_back(kFileColours);
  for (const NamedColours& map : builtInColours()) names.emplace_back(map.name);
  return names;
}

std::string defaultColourMap(const StackInfo& info, Index c) {
  if (info.kind == StackKind::Labels) return std::string(kLabelColours);
  // A mask of one channel is white on black, whatever the colours of the image that it came from.
  if (info.shape.c == 1 && info.kind == StackKind::Mask) return "Grey";
  if (info.channel(c).colours) return std::string(kFileColours);
  if (info.shape.c == 1) return "Grey";
  // Two channels get a pair that the colour-blind can tell apart, and more get ImageJ's order.
  if (info.shape.c == 2) return c == 0 ? "Green" : "Magenta";
  constexpr std::array kOrder = {"Red", "Green", "Blue", "Grey", "Cyan", "Magenta", "Yellow"};
  return kOrder[c % kOrder.size()];
}

ColourMap colourMap(std::string_view name, const StackInfo& info, Index c) {
  const std::vector<NamedColours>& maps = builtInColours();
  if (name == kFileColours) return info.channel(c).colours.value_or(maps.front().colours);
  const auto found = std::ranges::find(maps, name, &NamedColours::name);
  return (found == maps.end() ? maps.front() : *found).colours;
}

}  // namespace lamina::ui
