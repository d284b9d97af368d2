#include <cmath>

#include "io/colours.h"
#include "io/limits.h"
#include "io/properties.h"
#include "io/tiff/imagej_blocks.h"
#include "io/tiff/kinds.h"
#include "io/tiff/scale.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

/// The axes count only if they account for all the pages, as in ImageJ.
std::vector<Axis> imageJAxes(const KeyValues& keys, Index samples, Index pages_found) {
  const auto length = [&](std::string_view key) { return std::max<Index>(keys.integer(key).value_or(1), 1); };
  std::vector<Axis> axes = {{'T', length("frames")}, {'Z', length("slices")}, {'C', length("channels")}};
  Index pages = std::max(keys.has("images") ? length("images") : pageCount(axes), pages_found);
  // Some writers count the samples of a page as its channels.
  if (samples > 1 && axes[2].length == samples && checkedProduct({pages_found, samples}) == pageCount(axes)) {
    axes[2].length = 1;
    pages = pages_found;
  }
  if (pageCount(axes) != pages) return {{'Z', pages}};
  if (keys.text("order") == "zct") std::swap(axes[1], axes[2]);
  return axes;
}

/// ImageJ puts all the pixels after the first directory, and past 4 GB it writes no others. So planes can be
/// found without directories, if those that are left agree.
std::vector<PageRef> imageJPages(const Contents& contents, const std::vector<PageRecord>& found,
                                 Index count) {
  if (std::ssize(found) >= count) return contents.refer(found);
  std::vector<PageRef> run = contents.following(found[0], count);
  if (run.size() <= found.size()) return contents.refer(found);
  const Range pixels{found[0].first_offset, found[0].first_offset + std::ssize(run) * run[1].shift};
  bool agree = !pixels.contains(contents.directory(found.back()).next());
  for (std::size_t i = 0; i < found.size(); ++i) {
    agree =
        agree && found[i].first_offset == pixels.begin + run[i].shift && !pixels.contains(found[i].directory);
  }
  return agree ? run : contents.refer(found);
}

Calibration imageJCalibration(const KeyValues& keys, const Directory& tags, bool has_depth) {
  const std::string_view unit = keys.text("unit");
  const bool real_unit = parseUnit(unit) || unit == "pm";
  std::optional<double> z = keys.number("spacing");
  if (z) z = std::abs(*z);

  Calibration calibration = readResolution(tags);
  if (real_unit || (z && !calibration.unit) ||
      (z && tags.choice(Tag::ResolutionUnit, ResolutionUnit::Inch) == ResolutionUnit::Inch)) {
    const bool centimetres =
        tags.choice(Tag::ResolutionUnit, ResolutionUnit::None) == ResolutionUnit::Centimetre &&
        parseUnit(unit) == Unit::Micrometre;
    const auto across = [&](Tag tag, std::string_view own_unit) {
      std::optional<double> size = tags.reciprocal(tag);
      if (size && centimetres) *size *= 1e4;
      return Length{size, own_unit.empty() ? unit : own_unit};
    };
    // ImageJ leaves out a spacing of 1. Inches are those of a printer's resolution, which has no depth.
    if (!z && has_depth && parseUnit(unit) != Unit::Inch) z = 1;
    calibration = calibrationOf({{z, keys.has("zunit") ? keys.text("zunit") : unit},
                                 across(Tag::YResolution, keys.text("yunit")),
                                 across(Tag::XResolution, unit)});
  } else if (z) {
    calibration.spacing.z = z;
  }
  calibration.frame_interval_s =
      inSeconds(keys.number("finterval"), keys.has("tunit") ? keys.text("tunit") : "s");
  return calibration;
}

/// This is how ImageJ saves signed 16-bit stacks.
std::optional<Rescale> imageJRescale(const KeyValues& keys, const Contents& contents, SampleType type,
                                     Opening& opening) {
  if (!keys.has("cf") || !isUnsigned(type)) return std::nullopt;
  const std::optional<double> intercept = keys.number("c0");
  const std::optional<double> slope = keys.number("c1");
  if (keys.integer("cf") == 0 && intercept && slope && *slope != 0) return Rescale{*slope, *intercept};
  opening.warn(aboutFile(contents.file().path(),
                         "its ImageJ calibration of values is not a straight line, and is ",
                         "not applied. The values are the stored ones."));
  return std::nullopt;
}

/// Labels name channels if they differ between channels and not between slices.
bool labelsNameChannels(const std::vector<std::string>& labels, Index channels) {
  if (channels < 2 || std::ssize(labels) < channels) return false;
  return std::equal(labels.begin() + channels, labels.end(), labels.begin());
}

void describeChannels(const KeyValues& keys, const ImageJBlocks& blocks, const Directory& tags, Index count,
                      StackInfo& info) {
  if (info.shape.c > 1) return;
  if (info.channels.empty() && tags.has(Tag::ColourMap))
    info.channels = {{.colours = paletteChannel(readPalette(tags)).colours}};
  // The tags of the first page show whichever channel was in view.
  if (count > 1) info.channels.clear();
  info.channels.resize(count);
  const std::optional<double> low = keys.number("min");
  const std::optional<double> high = keys.number("max");
  if (low && high) info.channels[0].display_range = Interval{*low, *high};

  const bool named = labelsNameChannels(blocks.labels, count);
  const Rescale rescale = info.rescale.value_or(Rescale{});
  for (Index c = 0; c < count; ++c) {
    Channel& channel = info.channels[c];
    if (named) channel.name = blocks.labels[c].substr(0, blocks.labels[c].find('\n'));
    if (c < std::ssize(blocks.colours)) channel.colours = blocks.colours[c];
    if (c < std::ssize(blocks.ranges)) channel.display_range = blocks.ranges[c];
    if (!channel.display_range) continue;
    const double from = channel.display_range->low * rescale.slope + rescale.intercept;
    const double to = channel.display_range->high * rescale.slope + rescale.intercept;
    channel.display_range = Interval{std::min(from, to), std::max(from, to)};
  }
}

}  // namespace

std::optional<Dataset> readImageJ(const Contents& contents, Opening& opening) {
  const std::string& description = contents.description();
  if (!description.starts_with("ImageJ=") && !description.starts_with("SCIFIO=")) return std::nullopt;
  const std::vector<PageRecord> found = contents.mainPages();
  const auto other_format = [&](const PageRecord& page) {
    return page.whole && page.format != found[0].format;
  };
  if (!found[0].whole || std::ranges::any_of(found, other_format)) return std::nullopt;

  PageStack stack{.info = contents.infoOf(found[0]), .notes = parseProperties(description)};
  const KeyValues& keys = stack.notes;
  stack.axes = imageJAxes(keys, stack.info.shape.c, std::ssize(found));
  stack.pages = imageJPages(contents, found, pageCount(stack.axes));
  const auto length = [&](char letter) {
    const auto axis = std::ranges::find(stack.axes, letter, &Axis::letter);
    return axis == stack.axes.end() ? 1 : axis->length;
  };
  stack.info.calibration = imageJCalibration(keys, contents.first(), length('Z') > 1);
  stack.info.rescale = imageJRescale(keys, contents, stack.info.type, opening);
  const ImageJBlocks blocks = readImageJBlocks(contents.first());
  describeChannels(keys, blocks, contents.first(), std::min(length('C'), kMaxChannels), stack.info);

  Dataset dataset{.format = "ImageJ TIFF"};
  for (const auto& [key, value] : keys.entries) {
    if (!key.starts_with("lamina_")) dataset.metadata += concat(key, "=", value, "\n");
  }
  if (!blocks.info.empty()) dataset.metadata += "\n" + blocks.info;
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  return dataset;
}

}  // namespace lamina::io::tiff
