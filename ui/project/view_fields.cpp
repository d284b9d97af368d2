#include "ui/project/view_fields.h"

#include <algorithm>
#include <limits>

#include "core/text.h"
#include "figure/look/colour_maps.h"

namespace lamina::ui {
namespace {

constexpr double kAnyNumber = std::numeric_limits<double>::max();
/// Further than any stack reaches, and near enough for whole numbers of pixels at any zoom.
constexpr double kFurthestCamera = 1e12;
constexpr std::array<std::string_view, 3> kObjectLookNames = {"filled", "outlines", "alone"};
constexpr std::array<std::string_view, 3> kLimitsOriginNames = {"file", "automatic", "user"};

/// Reads a value that is written as a word, such as a sample type. `example` is one.
template <class Value>
void describeWord(Fields& fields, const char* key, Value& value,
                  std::optional<Value> (*parse)(std::string_view)) {
  const std::string example(nameOf(value));
  std::string word = example;
  fields.text(key, word);
  const std::optional<Value> parsed = parse(lowerCase(trim(word)));
  if (!parsed) fields.refuse(key, concat("must be a word such as '", example, "', not '", word, "'"));
  value = *parsed;
}

void describeCamera(Fields& fields, Camera& camera) {
  fields.number("zoom", camera.zoom, 1e-9, 1e4);
  fields.number("y", camera.y, -kFurthestCamera, kFurthestCamera);
  fields.number("x", camera.x, -kFurthestCamera, kFurthestCamera);
  fields.number("z", camera.z, -kFurthestCamera, kFurthestCamera);
}

void describeLut(Fields& fields, std::optional<ColourMap>& lut) {
  std::vector<std::string> words;
  if (lut) std::ranges::transform(*lut, std::back_inserter(words), formatColour);
  fields.texts("lut", words);
  if (words.empty()) return;
  std::vector<Rgb> colours;
  for (const std::string& word : words) {
    const std::optional<Rgb> colour = parseColour(word);
    if (!colour || words.size() > 256) fields.refuse("lut", "must be up to 256 colours such as '#ff8000'");
    colours.push_back(*colour);
  }
  lut = stretchedColours(colours);
}

void describeChannels(Fields& fields, ViewState& view) {
  using Entry = std::pair<Index, ChannelStyle>;
  std::vector<Entry> entries(view.styles.begin(), view.styles.end());
  fields.list<Entry>("channels", entries, [](Fields& channel, Entry& entry) {
    ChannelStyle& style = entry.second;
    channel.index("channel", entry.first);
    channel.text("name", style.name);
    channel.text("colours", style.colour_map);
    channel.number("gamma", style.gamma, 0.01, 100);
    describeLut(channel, style.lut);
    if (style.lut || style.colour_map.empty()) return;
    style.colour_map = lowerCase(trim(style.colour_map));
    if (style.colour_map != kFileColours && !findColourMap(style.colour_map))
      channel.refuse("colours", concat("must be a colour map such as 'fire' or '#ff8000', not '",
                                       style.colour_map, "'"));
  });
  view.styles = {entries.begin(), entries.end()};
  if (view.styles.size() < entries.size()) fields.refuse("channels", "has a channel twice");

  std::vector<Index> hidden(view.hidden_channels.begin(), view.hidden_channels.end());
  fields.indices("hidden_channels", hidden);
  view.hidden_channels = {hidden.begin(), hidden.end()};
  fields.flag("composite", view.composite);
  fields.flag("side_by_side", view.side_by_side);
}

// Those that the user has not set are fitted again, in their own way.
void describeLimits(Fields& fields, ViewState& view) {
  struct Entry {
    Index c = 0;
    SampleType type = SampleType::UInt16;
    StackKind kind = StackKind::Intensity;
    Limits limits{.origin = Limits::Origin::User};
  };
  std::vector<Entry> entries;
  for (const auto& [key, limits] : view.limits)
    entries.push_back({std::get<Index>(key), std::get<SampleType>(key), std::get<StackKind>(key), limits});
  fields.list<Entry>("limits", entries, [](Fields& channel, Entry& entry) {
    channel.index("channel", entry.c);
    describeWord(channel, "type", entry.type, parseSampleType);
    describeWord(channel, "kind", entry.kind, parseStackKind);
    channel.choice("set_by", entry.limits.origin, kLimitsOriginNames);
    channel.number("low", entry.limits.range.low, -kAnyNumber, kAnyNumber);
    channel.number("high", entry.limits.range.high, -kAnyNumber, kAnyNumber);
    if (channel.reading() && entry.limits.range.high < entry.limits.range.low)
      channel.refuse("high", "must not be below \"low\"");
    entry.limits.settled = true;
  });
  for (const Entry& entry : entries) view.limits[{entry.c, entry.type, entry.kind}] = entry.limits;
}

void describeMarks(Fields& fields, Marks& marks) {
  fields.flag("scale_bar", marks.scale_bar);
  fields.flag("colour_bar", marks.colour_bar);
  fields.flag("time_stamp", marks.time_stamp);
  fields.flag("captions", marks.captions);
  std::string length = marks.bar_length ? formatLength(*marks.bar_length) : "";
  fields.text("bar_length", length);
  marks.bar_length = parseLength(length);
  if (!length.empty() && !marks.bar_length) fields.refuse("bar_length", "must be a length such as '20 um'");
}

void describeOrientation(Fields& fields, Orientation& orientation) {
  constexpr double kMostDegrees = 3600;
  fields.number("turn", orientation.turn, -kMostDegrees, kMostDegrees);
  fields.number("tilt", orientation.tilt, -kMostDegrees, kMostDegrees);
  fields.number("roll", orientation.roll, -kMostDegrees, kMostDegrees);
}

void describeCut(Fields& fields, views::Cut& cut) {
  fields.choice("show", cut.view, views::kViewNames);
  fields.index("y", cut.y);
  fields.index("x", cut.x);
  fields.object("slab", [&](Fields& slab) {
    slab.index("thickness", cut.thickness, 1);
    cut.thickness = std::min(cut.thickness, views::Cut::kWholeDepth);
    slab.choice("method", cut.method, views::kSlabMethodNames);
  });
  fields.object("oblique", [&](Fields& oblique) { describeOrientation(oblique, cut.oblique); });
}

void describeVolume(Fields& fields, views::VolumeLook& look) {
  fields.choice("mode", look.mode, views::kRayModeNames);
  describeOrientation(fields, look.orientation);
  fields.number("zoom", look.zoom, 1e-3, 1e4);
  fields.number("right", look.right, -1e3, 1e3);
  fields.number("down", look.down, -1e3, 1e3);
  fields.number("level", look.level, 0, 1);
  fields.flag("axes", look.axes);
  fields.list<views::OpacityPoint>("opacity", look.opacity, [](Fields& corner, views::OpacityPoint& point) {
    corner.number("level", point.level, 0, 1);
    corner.number("opacity", point.opacity, 0, 1);
  });
  if (look.opacity.size() < 2) fields.refuse("opacity", "must have at least two points");
  std::ranges::stable_sort(look.opacity, {}, &views::OpacityPoint::level);
  fields.object("clip", [&](Fields& clip) {
    const auto describe_axis = [&clip](const char* axis, Interval& part) {
      clip.object(axis, [&part](Fields& ends) {
        ends.number("from", part.low, 0, 1);
        ends.number("to", part.high, part.low, 1);
      });
    };
    describe_axis("z", look.clip.z);
    describe_axis("y", look.clip.y);
    describe_axis("x", look.clip.x);
  });
}

}  // namespace

void describeView(Fields& fields, ViewState& view) {
  fields.index("t", view.position.t);
  fields.index("c", view.position.c);
  fields.index("z", view.position.z);
  if (fields.reading() || !view.camera.fit)
    view.camera.fit = !fields.object("camera", [&](Fields& camera) { describeCamera(camera, view.camera); });
  fields.number("split", view.split, 0, 1);
  describeChannels(fields, view);
  describeLimits(fields, view);
  fields.object("objects", [&](Fields& objects) {
    objects.choice("look", view.object_look, kObjectLookNames);
    objects.number("fill_opacity", view.fill_opacity, 0, 1);
    objects.number("outline_opacity", view.outline_opacity, 0, 1);
  });
  fields.object("marks", [&](Fields& marks) { describeMarks(marks, view.marks); });
  describeCut(fields, view.sight.cut);
  fields.flag("y_upward", view.sight.y_upward);
  fields.object("3d", [&](Fields& volume) { describeVolume(volume, view.sight.look); });
}

}  // namespace lamina::ui
