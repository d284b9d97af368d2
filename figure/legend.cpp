#include "figure/legend.h"

#include <cmath>

#include "core/text.h"
#include "figure/look/colour_maps.h"

namespace lamina::figure {
namespace {

/// So that 0.1 x 3 counts as no more than 0.3.
constexpr double kRoundingSlack = 1 + 1e-9;

double roundLengthUpTo(double most) {
  const double power = std::pow(10.0, std::floor(std::log10(most * kRoundingSlack)));
  const double lead = most * kRoundingSlack / power;
  return power * (lead >= 5 ? 5 : lead >= 2 ? 2 : 1);
}

/// The stack's own unit where the number then has one to three digits.
Unit unitToSuit(double length, Unit unit) {
  if (unit == Unit::Inch || (length * kRoundingSlack >= 1 && length * kRoundingSlack < 1000)) return unit;
  for (const Unit other : {Unit::Metre, Unit::Millimetre, Unit::Micrometre, Unit::Nanometre}) {
    if (convertLength(length, unit, other) * kRoundingSlack >= 1) return other;
  }
  return Unit::Angstrom;
}

/// Those that give a step of up to three digits exactly, and any other to two digits.
int decimalsFor(double step) {
  int decimals = 0;
  for (; decimals < 9 && step < 100; step *= 10, ++decimals) {
    if (std::abs(step - std::round(step)) <= 1e-4 * step) return decimals;
  }
  return std::abs(step - std::round(step)) <= 1e-4 * step ? decimals : std::max(0, decimals - 1);
}

std::string withDecimals(double value, int decimals) {
  std::string digits = concat(std::llround(value * std::pow(10.0, decimals)));
  if (decimals == 0) return digits;
  const auto after = static_cast<std::size_t>(decimals);
  if (digits.size() <= after) digits.insert(0, after + 1 - digits.size(), '0');
  return digits.insert(digits.size() - after, ".");
}

std::string twoDigits(Index number) {
  return concat(number < 10 ? "0" : "", number);
}

/// The share of white's light that an sRGB colour gives.
double luminanceOf(Rgb colour) {
  const auto linear = [](std::uint8_t part) {
    return part <= 10 ? part / 255.0 / 12.92 : std::pow((part / 255.0 + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linear(colour.red) + 0.7152 * linear(colour.green) + 0.0722 * linear(colour.blue);
}

/// The brightest end of a map, with as much white as gives it a contrast of 4.5 to 1 on its plate, even where
/// that lies on white.
Rgb inkOf(const ColourMap& colours) {
  constexpr double kLeastLuminance = 0.27;
  Rgb colour = std::max(colours.back(), colours.front(),
                        [](Rgb one, Rgb other) { return luminanceOf(one) < luminanceOf(other); });
  while (luminanceOf(colour) < kLeastLuminance) {
    for (std::uint8_t* part : {&colour.red, &colour.green, &colour.blue})
      *part = static_cast<std::uint8_t>(std::min(255, *part + 4));
  }
  return colour;
}

/// Whether a name says more than the channel's number or its colour does.
bool isTelling(const std::string& name, Index c) {
  return name != concat("Channel ", c) && !findColourMap(name) && lowerCase(name) != "alpha";
}

}  // namespace

ScaleBar scaleBarFor(const Magnification& magnification, std::optional<Unit> unit,
                     const std::optional<Length>& length) {
  if (!magnification.pixel_length) unit.reset();
  if (length && length->unit && !unit) {
    throw UsageError(concat("A scale bar of ", formatLength(*length),
                            " needs the size of a voxel, which the stack does not have. Give its spacing."));
  }
  if (length && !length->unit) unit.reset();
  const double pixel = unit ? magnification.pixel_length.value_or(1) : 1 / magnification.zoom;
  if (!length) {
    const double round = roundLengthUpTo(pixel * std::max(4, magnification.width) / 4);
    const Unit shown = unitToSuit(round, unit.value_or(Unit::Inch));
    return {static_cast<int>(std::lround(round / pixel)),
            formatLength(unit ? Length{convertLength(round, *unit, shown), shown} : Length{round})};
  }
  const double pixels =
      (unit && length->unit ? convertLength(length->value, *length->unit, *unit) : length->value) / pixel;
  if (pixels < 1 || pixels > 0.9 * magnification.width) {
    throw UsageError(
        concat("A scale bar of ", formatLength(*length), " does not suit a picture that is ",
               formatLength({parseNumber(formatNumber(pixel * magnification.width, 3)).value_or(0), unit}),
               " wide. Choose a ", pixels < 1 ? "longer" : "shorter", " one."));
  }
  return {static_cast<int>(std::lround(pixels)), formatLength(*length)};
}

std::string timeStamp(const StackInfo& info, Index t) {
  const double interval = info.calibration.frame_interval_s.value_or(0);
  const double duration = interval * static_cast<double>(info.shape.t - 1);
  if (!(interval > 0 && duration < 1e15)) return concat("t = ", t);
  const double seconds = interval * static_cast<double>(t);
  const auto in = [&](double unit_s, const char* symbol) {
    return concat(withDecimals(seconds / unit_s, decimalsFor(interval / unit_s)), " ", symbol);
  };
  if (duration < 1) return in(1e-3, "ms");
  if (duration <= 120 || interval < 1) return in(1, "s");
  if (std::fmod(interval, 3600) == 0) return in(3600, "h");
  const Index whole = std::llround(seconds);
  if (std::fmod(interval, 60) == 0) {
    return duration <= 7200 ? in(60, "min") : concat(whole / 3600, " h ", twoDigits(whole / 60 % 60), " min");
  }
  if (duration < 3600) return concat(whole / 60, " min ", twoDigits(whole % 60), " s");
  return concat(whole / 3600, ":", twoDigits(whole / 60 % 60), ":", twoDigits(whole % 60));
}

std::string depthStamp(const StackInfo& info, int axis, Index index) {
  const std::optional<double> spacing = info.calibration.spacing[axis];
  const std::optional<Unit> unit = info.calibration.unit;
  const char letter = "zyx"[axis];
  if (!spacing || !unit) return concat(letter, " = ", index);
  const Unit shown = unitToSuit(*spacing * static_cast<double>(info.shape.size()[axis]), *unit);
  const double step = convertLength(*spacing, *unit, shown);
  return concat(letter, " = ", withDecimals(step * static_cast<double>(index), decimalsFor(step)), " ",
                symbolOf(shown));
}

Legend legendFor(const preview::Picture& picture, const Appearance& appearance, const Marks& marks,
                 const Magnification& magnification, bool alone) {
  const StackInfo& info = picture.shaded->info;
  Legend legend;
  if (marks.time_stamp && info.shape.t > 1) legend.stamps.push_back({timeStamp(info, picture.position.t)});
  if (marks.scale_bar) legend.scale_bar = scaleBarFor(magnification, info.calibration.unit, marks.bar_length);
  if (picture.objects && appearance.object_look == ObjectLook::Alone) return legend;
  for (const preview::Slice& slice : picture.slices) {
    const Index c = slice.block.box.c;
    const ChannelStyle style = appearance.styleOf(info, c);
    if (!appearance.shows(picture, c) || style.colour_map == kLabelColours) continue;
    const Shading shading = appearance.shadingOf(info, c);
    if (marks.colour_bar) legend.colour_bars.push_back(shading);
    if (marks.captions && info.shape.c > 1 && (alone || isTelling(style.name, c)))
      legend.names.push_back({style.name, inkOf(shading.colours)});
  }
  return legend;
}

}  // namespace lamina::figure
