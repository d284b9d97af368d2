#include "core/text.h"
#include "io/notes.h"
#include "io/properties.h"
#include "io/tiff/dressing.h"
#include "io/tiff/imagej_blocks.h"

namespace lamina::io::tiff {
namespace {

/// ImageJ shows no more channels than this at once.
constexpr Index kMostBlendedChannels = 7;

/// The resolution tags are fractions of 32-bit numbers, which cannot give a pixel of an atom's size in
/// metres.
Calibration withinFractions(Calibration calibration) {
  if (!calibration.unit || !(calibration.spacing.x && *calibration.spacing.x < 1e-6)) return calibration;
  for (const int axis : {0, 1, 2}) {
    std::optional<double>& length = calibration.spacing[axis];
    if (length) length = convertLength(*length, *calibration.unit, Unit::Nanometre);
  }
  calibration.unit = Unit::Nanometre;
  return calibration;
}

std::string imageJDescription(const StackInfo& info, const Calibration& calibration) {
  const Shape& shape = info.shape;
  std::string text = "ImageJ=1.53t\n";
  const auto add = [&text](std::string_view key, const auto& value) {
    text += formatProperty(key, concat(value));
  };
  if (shape.planes() > 1) add("images", shape.planes());
  if (shape.c > 1) add("channels", shape.c);
  if (shape.z > 1) add("slices", shape.z);
  if (shape.t > 1) add("frames", shape.t);
  if (shape.planes() > 1) add("hyperstack", "true");
  if (shape.c > 1) add("mode", shape.c <= kMostBlendedChannels ? "composite" : "grayscale");
  if (calibration.unit)
    add("unit", *calibration.unit == Unit::Angstrom ? symbolOf(Unit::Angstrom) : nameOf(*calibration.unit));
  if (calibration.spacing.z) add("spacing", *calibration.spacing.z);
  if (calibration.frame_interval_s) add("finterval", *calibration.frame_interval_s);
  if (const std::optional<Interval> range = info.channel(0).display_range) {
    add("min", range->low);
    add("max", range->high);
  }
  return text;
}

ImageJBlocks blocksOf(const StackInfo& info, const std::string& recipe) {
  constexpr std::array<Rgb, kMostBlendedChannels> kImageJColours = {
      {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}, {0, 255, 255}, {255, 0, 255}, {255, 255, 0}}};
  ImageJBlocks blocks{.info = recipe.empty() ? "" : "Lamina recipe:\n" + recipe};
  const auto any = [&](auto has) { return std::ranges::any_of(info.channels, has); };
  if (any([](const Channel& channel) { return !channel.name.empty(); })) {
    for (Index plane = 0; plane < info.shape.planes(); ++plane)
      blocks.labels.push_back(info.channel(plane % info.shape.c).name);
  }
  if (info.shape.c == 1) return blocks;
  const bool coloured = any([](const Channel& channel) { return channel.colours.has_value(); });
  for (Index c = 0; c < info.shape.c; ++c) {
    const Channel channel = info.channel(c);
    if (coloured)
      blocks.colours.push_back(
          channel.colours.value_or(colourRamp(kImageJColours[c % kMostBlendedChannels])));
    if (channel.display_range) blocks.ranges.push_back(*channel.display_range);
  }
  if (std::ssize(blocks.ranges) < info.shape.c) blocks.ranges.clear();
  return blocks;
}

}  // namespace

Dressing dressForImageJ(const StackInfo& info, const std::string& recipe) {
  Dressing dressing{.order = "TZC", .imagej = true};
  DirectoryWriter& tags = dressing.tags;
  const Calibration calibration = withinFractions(info.calibration);
  // ImageJ writes the description anew when it saves, so the notes cannot outlive what they describe.
  tags.setText(Tag::Description,
               imageJDescription(info, calibration) + formatProperties(notesOn(info, recipe)));
  if (calibration.spacing.x) tags.setRational(Tag::XResolution, 1 / *calibration.spacing.x);
  if (calibration.spacing.y) tags.setRational(Tag::YResolution, 1 / *calibration.spacing.y);
  tags.setShort(Tag::ResolutionUnit, ResolutionUnit::None);
  writeImageJBlocks(blocksOf(info, recipe), tags);

  if (const std::optional<ColourMap> colours = info.channel(0).colours; colours && info.shape.c == 1) {
    std::vector<Index> levels;
    for (const auto part : {&Rgb::red, &Rgb::green, &Rgb::blue}) {
      for (const Rgb& colour : *colours) levels.push_back(Index{257} * (colour.*part));
    }
    tags.setIntegers(Tag::ColourMap, FieldType::Short, std::move(levels));
  }
  return dressing;
}

}  // namespace lamina::io::tiff
