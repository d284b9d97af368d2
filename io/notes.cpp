#include "io/notes.h"

#include <utility>

#include "core/text.h"
#include "io/colours.h"

namespace lamina::io {
namespace {

std::string channelKey(Index c, std::string_view what) {
  return concat("lamina_channel", c, "_", what);
}

/// "RRGGBB" for each colour, or for the last alone if the map is a ramp from black.
std::string formatColours(const ColourMap& colours) {
  std::string text;
  for (std::size_t i = colours == colourRamp(colours.back()) ? 255 : 0; i < colours.size(); ++i)
    text += formatHexColour(colours[i]);
  return text;
}

std::optional<ColourMap> parseColours(std::string_view text) {
  const auto colour = [text](std::size_t i) { return parseHexColour(text.substr(6 * i, 6)).value_or(Rgb{}); };
  if (text.size() == 6) return colourRamp(colour(0));
  ColourMap colours;
  if (text.size() != 6 * colours.size()) return std::nullopt;
  for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = colour(i);
  return colours;
}

/// Another program changes a format's own fields and copies the notes. Colours and a range that were not
/// noted are only what the format demands.
void takeCorrections(const Channel& stated, Channel& noted) {
  if (!stated.name.empty()) noted.name = stated.name;
  if (noted.colours && stated.colours && noted.colours->back() != stated.colours->back())
    noted.colours = stated.colours;
  if (noted.display_range && stated.display_range && stated.display_range->low < stated.display_range->high)
    noted.display_range = stated.display_range;
}

}  // namespace

KeyValues notesOn(const StackInfo& info, const std::string& recipe) {
  KeyValues notes;
  notes.entries["lamina_kind"] = nameOf(info.kind);
  if (!recipe.empty()) notes.entries["lamina_recipe"] = recipe;
  if (!info.calibration.spacing.z) notes.entries["lamina_depth"] = "unknown";
  for (Index c = 0; c < std::min(info.shape.c, std::ssize(info.channels)); ++c) {
    const Channel& channel = info.channels[c];
    if (!channel.name.empty()) notes.entries[channelKey(c, "name")] = channel.name;
    if (channel.colours) notes.entries[channelKey(c, "colours")] = formatColours(*channel.colours);
    if (channel.display_range) {
      notes.entries[channelKey(c, "low")] = formatNumber(channel.display_range->low);
      notes.entries[channelKey(c, "high")] = formatNumber(channel.display_range->high);
    }
  }
  return notes;
}

void applyNotes(const KeyValues& notes, StackInfo& info, std::string& recipe) {
  if (!notes.has("lamina_kind")) return;
  info.kind = parseStackKind(notes.text("lamina_kind")).value_or(info.kind);
  recipe = notes.text("lamina_recipe");
  if (notes.has("lamina_depth") && info.calibration.spacing.z == 1.0) info.calibration.spacing.z.reset();
  const std::vector<Channel> stated = std::exchange(info.channels, {});
  for (Index c = 0; c < info.shape.c; ++c) {
    Channel channel{.name = std::string(notes.text(channelKey(c, "name"))),
                    .colours = parseColours(notes.text(channelKey(c, "colours")))};
    const std::optional<double> low = notes.number(channelKey(c, "low"));
    const std::optional<double> high = notes.number(channelKey(c, "high"));
    if (low && high) channel.display_range = Interval{*low, *high};
    if (c < std::ssize(stated)) takeCorrections(stated[c], channel);
    if (channel == Channel{}) continue;
    info.channels.resize(c);
    info.channels.push_back(std::move(channel));
  }
}

}  // namespace lamina::io
