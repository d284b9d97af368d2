#include "app/cli/render_options.h"

#include "core/text.h"
#include "figure/layout.h"
#include "figure/look/colour_maps.h"
#include "figure/look/lut_file.h"
#include "io/utf8_path.h"

namespace lamina::cli {
namespace {

using figure::Figure;
using Text = std::string_view;

Index wholeNumberIn(Text text, Index least, Index most) {
  const Index number = parseInteger(trim(text)).value_or(least - 1);
  if (number >= least && number <= most) return number;
  throw UsageError(concat("'", text, "' is not a whole number from ", least, " to ", most, "."));
}

double numberIn(Text text, double least, double most) {
  const std::optional<double> number = parseNumber(trim(text));
  if (number && *number >= least && *number <= most) return *number;
  throw UsageError(concat("'", text, "' is not a number from ", least, " to ", most, "."));
}

std::size_t choiceAmong(Text text, std::span<const Text> names) {
  const auto found = std::ranges::find(names, lowerCase(text));
  if (found != names.end()) return found - names.begin();
  throw UsageError(concat("There is no '", text, "'. ", suggestAmong(text, {names.begin(), names.end()})));
}

/// `form` shows the user what is wanted.
std::vector<Text> partsOf(Text text, char separator, std::size_t count, Text form) {
  std::vector<Text> parts = split(text, separator);
  if (parts.size() != count) throw UsageError(concat("'", text, "' is not of the form ", form, "."));
  return parts;
}

Interval intervalIn(Text text, double least, double most) {
  const std::vector<Text> ends = partsOf(text, ':', 2, "LOW:HIGH");
  const Interval interval{numberIn(ends[0], least, most), numberIn(ends[1], least, most)};
  if (interval.low >= interval.high)
    throw UsageError(concat("In '", text, "', the first number is not the lower."));
  return interval;
}

figure::Sweep parseSweep(Text text) {
  const std::size_t equals = text.find('=');
  figure::Sweep sweep{static_cast<figure::Course>(choiceAmong(text.substr(0, equals), figure::kCourseNames))};
  if (equals == Text::npos) return sweep;
  std::vector<Text> parts = split(text.substr(equals + 1), ':');
  if (parts.size() < 2 || parts.size() > 3)
    throw UsageError(concat("'", text, "' is not of the form z=START:STOP:STEP."));
  parts.resize(3);
  constexpr Index kMost = std::numeric_limits<int>::max();
  if (!parts[0].empty()) sweep.begin = wholeNumberIn(parts[0], 0, kMost);
  if (!parts[1].empty()) sweep.end = wholeNumberIn(parts[1], 1, kMost);
  if (!parts[2].empty()) sweep.step = wholeNumberIn(parts[2], 1, kMost);
  return sweep;
}

void chooseScaleBar(Text text, Figure& figure, const StackInfo& /*info*/) {
  figure.marks.scale_bar = text != "none";
  if (text == "none" || text == "auto") return;
  figure.marks.bar_length = parseLength(text);
  if (!figure.marks.bar_length)
    throw UsageError(concat("'", text, "' is not auto, none, or a length such as 20um or 100px."));
}

void chooseChannels(Text text, Figure& figure, const StackInfo& info) {
  std::vector<Index> chosen;
  for (const Text part : split(text, ',')) chosen.push_back(wholeNumberIn(part, 0, info.shape.c - 1));
  if (std::ranges::adjacent_find(chosen, std::greater_equal()) != chosen.end())
    throw UsageError("Give each channel once, the lowest first.");
  figure.position.c = chosen.front();
  figure.appearance.composite = true;
  for (Index c = 0; c < info.shape.c; ++c) {
    if (!std::ranges::binary_search(chosen, c)) figure.appearance.hidden_channels.insert(info.originOf(c));
  }
}

/// Pairs each channel that is shown with its entry of a list, or with the only one. Empty entries are left
/// out.
std::vector<std::pair<Index, Text>> entriesByChannel(Text list, const Figure& figure, const StackInfo& info) {
  const std::vector<Index> channels = figure::channelsOf(figure, info);
  const std::vector<Text> entries = split(list, ',');
  if (entries.size() != 1 && entries.size() != channels.size()) {
    throw UsageError(concat("There are ", entries.size(), " entries, and the channels that are shown number ",
                            channels.size(), ". Give one entry, or one for each."));
  }
  std::vector<std::pair<Index, Text>> pairs;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (const Text entry = trim(entries[i % entries.size()]); !entry.empty())
      pairs.emplace_back(channels[i], entry);
  }
  return pairs;
}

void chooseColours(Text list, Figure& figure, const StackInfo& info) {
  for (const auto& [c, name] : entriesByChannel(list, figure, info)) {
    ChannelStyle& style = figure.appearance.styles[info.originOf(c)];
    style.colour_map = lowerCase(name);
    if (style.colour_map.ends_with(".lut")) {
      style.lut = loadLut(io::pathFromUtf8(name));
    } else if (!findColourMap(name)) {
      std::vector<std::string> names;
      for (const NamedColourMap& map : builtInColourMaps()) names.emplace_back(map.name);
      throw UsageError(concat("There is no colour map '", name, "'. ", suggestAmong(name, names),
                              " A colour such as #ff8000 or an ImageJ .lut file will also do."));
    }
  }
}

void chooseLimits(Text list, Figure& figure, const StackInfo& info) {
  constexpr double kMost = std::numeric_limits<double>::max();
  for (const auto& [c, entry] : entriesByChannel(list, figure, info)) {
    if (entry == "auto") {
      figure.fitted_afresh.insert(c);
    } else {
      figure.appearance.limits[limitsKey(info, c)] = {intervalIn(entry, -kMost, kMost), Limits::Origin::User};
    }
  }
}

void chooseAngles(Text text, Figure& figure, const StackInfo& /*info*/) {
  const std::vector<Text> angles = partsOf(text, ',', 2, "TURN,TILT");
  for (Orientation* orientation : {&figure.sight.cut.oblique, &figure.sight.look.orientation}) {
    orientation->turn = numberIn(angles[0], -360, 360);
    orientation->tilt = numberIn(angles[1], -360, 360);
  }
}

void chooseOpacity(Text text, Figure& figure, const StackInfo& /*info*/) {
  std::vector<views::OpacityPoint>& curve = figure.sight.look.opacity;
  curve.clear();
  for (const Text point : split(text, ',')) {
    const std::vector<Text> parts = partsOf(point, ':', 2, "LEVEL:OPACITY");
    curve.push_back(
        {numberIn(parts[0], curve.empty() ? 0 : curve.back().level, 1), numberIn(parts[1], 0, 1)});
  }
}

void chooseClip(Text text, Figure& figure, const StackInfo& /*info*/) {
  const std::vector<Text> parts = partsOf(text, ',', 3, "0:1,0:0.5,0:1");
  for (const int axis : {0, 1, 2}) figure.sight.look.clip[axis] = intervalIn(parts[axis], 0, 1);
}

constexpr std::array<Text, 3> kObjectLookNames = {"filled", "outlines", "alone"};

std::vector<FigureOption> makeFigureOptions() {
  using Info = const StackInfo&;
  return {
      {"--view", "xy|xz|yz|ortho|oblique|3d", "View", "The plane, or the whole volume",
       [](Text text, Figure& figure, Info) {
         figure.sight.cut.view = static_cast<views::View>(choiceAmong(text, views::kViewNames));
       }},
      {"--y-upward", "", "View", "Put row 0 at the bottom, as IMOD does",
       [](Text, Figure& figure, Info) { figure.sight.y_upward = true; }},
      {"--t", "N", "View", "The time point, from 0",
       [](Text text, Figure& figure, Info info) {
         figure.position.t = wholeNumberIn(text, 0, info.shape.t - 1);
       }},
      {"--z", "N", "View", "The slice, from 0; the middle one unless it is given",
       [](Text text, Figure& figure, Info info) {
         figure.position.z = wholeNumberIn(text, 0, info.shape.z - 1);
       }},
      {"--y", "N", "View", "The row that other planes go through",
       [](Text text, Figure& figure, Info info) {
         figure.sight.cut.y = wholeNumberIn(text, 0, info.shape.y - 1);
       }},
      {"--x", "N", "View", "The column that other planes go through",
       [](Text text, Figure& figure, Info info) {
         figure.sight.cut.x = wholeNumberIn(text, 0, info.shape.x - 1);
       }},
      {"--project", "max|mean|min", "View", "Project all the way through the volume",
       [](Text text, Figure& figure, Info) {
         figure.sight.cut.method = static_cast<views::SlabMethod>(choiceAmong(text, views::kSlabMethodNames));
         figure.sight.cut.thickness = views::Cut::kWholeDepth;
       }},
      {"--thickness", "N", "View", "Project only a slab of so many of a voxel's shortest side",
       [](Text text, Figure& figure, Info) {
         figure.sight.cut.thickness = wholeNumberIn(text, 1, views::Cut::kWholeDepth);
       }},
      {"--angles", "TURN,TILT", "View", "Of the oblique plane or the 3D view, in degrees", chooseAngles},

      {"--rays", "max|translucent|surface", "3D view", "How the volume is drawn",
       [](Text text, Figure& figure, Info) {
         figure.sight.look.mode = static_cast<RayMode>(choiceAmong(text, views::kRayModeNames));
       }},
      {"--level", "FRACTION", "3D view", "Where the surface is, between the limits",
       [](Text text, Figure& figure, Info) { figure.sight.look.level = numberIn(text, 0, 1); }},
      {"--opacity", "LEVEL:OPACITY,...", "3D view", "The corners of the translucent curve, from 0 to 1",
       chooseOpacity},
      {"--clip", "Z,Y,X", "3D view", "The part that is drawn, as in 0:1,0:0.5,0:1", chooseClip},
      {"--zoom", "FACTOR", "3D view", "At 1, the volume fits however it is turned",
       [](Text text, Figure& figure, Info) { figure.sight.look.zoom = numberIn(text, 0.05, 100); }},
      {"--no-box", "", "3D view", "Leave out the volume's edges and axes",
       [](Text, Figure& figure, Info) { figure.sight.look.axes = false; }},

      {"--channels", "0,2", "Channels", "Those to show. Each list below has one entry, or one for each",
       chooseChannels},
      {"--colours", "LIST", "Channels", "Colour maps, as in fire, green, #ff8000 or FILE.lut", chooseColours},
      {"--limits", "LIST", "Channels", "The values of the first and last colour, as in 100:4000 or auto",
       chooseLimits},
      {"--gamma", "LIST", "Channels", "Below 1 it brings out what is faint",
       [](Text list, Figure& figure, Info info) {
         for (const auto& [c, entry] : entriesByChannel(list, figure, info))
           figure.appearance.styles[info.originOf(c)].gamma = numberIn(entry, 0.05, 20);
       }},
      {"--names", "LIST", "Channels", "Their names in the figure",
       [](Text list, Figure& figure, Info info) {
         for (const auto& [c, entry] : entriesByChannel(list, figure, info))
           figure.appearance.styles[info.originOf(c)].name = entry;
       }},
      {"--side-by-side", "", "Channels", "A panel for each channel, and one for their blend",
       [](Text, Figure& figure, Info) { figure.appearance.setApart(true); }},
      {"--objects", "LOOK", "Channels", "How masks and labels are drawn: filled, outlines or alone",
       [](Text text, Figure& figure, Info) {
         figure.appearance.object_look = static_cast<ObjectLook>(choiceAmong(text, kObjectLookNames));
       }},

      {"--no-marks", "", "Marks", "Only the marks that other options ask for",
       [](Text, Figure& figure, Info) { figure.marks = {}; }},
      {"--scale-bar", "auto|none|LENGTH", "Marks", "Such as 20um; auto if the stack is calibrated",
       chooseScaleBar},
      {"--colour-bar", "", "Marks", "Show each channel's colours and limits",
       [](Text, Figure& figure, Info) { figure.marks.colour_bar = true; }},
      {"--time-stamp", "", "Marks", "Show the time, as is usual if there are several time points",
       [](Text, Figure& figure, Info) { figure.marks.time_stamp = true; }},
      {"--captions", "", "Marks", "Show channels' names and a sweep's depth, as is usual",
       [](Text, Figure& figure, Info) { figure.marks.captions = true; }},
      {"--text-size", "PIXELS", "Marks", "Otherwise it suits the picture",
       [](Text text, Figure& figure, Info) {
         figure.text_size = static_cast<int>(wholeNumberIn(text, 6, 1000));
       }},

      {"--width", "PIXELS", "Layout", "Of the whole figure. One side gives the other",
       [](Text text, Figure& figure, Info) {
         figure.width = static_cast<int>(wholeNumberIn(text, 1, figure::kLongestSide));
       }},
      {"--height", "PIXELS", "Layout", "With both sides, the picture is fitted into them",
       [](Text text, Figure& figure, Info) {
         figure.height = static_cast<int>(wholeNumberIn(text, 1, figure::kLongestSide));
       }},
      {"--montage", "z|t|turn", "Layout", "A grid of panels; a range may follow, as in z=10:40:5",
       [](Text text, Figure& figure, Info) { figure.montage = parseSweep(text); }},
      {"--columns", "N", "Layout", "Of the grid",
       [](Text text, Figure& figure, Info) {
         figure.columns = static_cast<int>(wholeNumberIn(text, 1, 1000));
       }},
      {"--movie", "z|t|turn", "Layout", "A movie, or numbered PNG files; a range may follow",
       [](Text text, Figure& figure, Info) { figure.movie = parseSweep(text); }},
      {"--fps", "RATE", "Layout", "Frames a second; 10 unless it is given",
       [](Text text, Figure& figure, Info) { figure.frames_per_second = numberIn(text, 0.1, 240); }},
  };
}

}  // namespace

const std::vector<FigureOption>& figureOptions() {
  static const std::vector<FigureOption> options = makeFigureOptions();
  return options;
}

void applyFigureOptions(const std::map<std::string, std::string>& given, Figure& figure,
                        const StackInfo& info) {
  for (const FigureOption& option : figureOptions()) {
    const auto value = given.find(option.name);
    if (value == given.end()) continue;
    try {
      // An option of the 3D view asks for that view, rather than do nothing.
      if (option.group == "3D view" && !given.contains("--view")) figure.sight.cut.view = views::View::Volume;
      option.apply(value->second, figure, info);
    } catch (const UsageError& error) {
      throw UsageError(concat(option.name, ": ", error.what()));
    }
  }
}

}  // namespace lamina::cli
