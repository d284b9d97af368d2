#include "io/zarr/attributes.h"

#include <cmath>

#include "io/arrays/array_notes.h"
#include "io/arrays/type_code.h"
#include "io/colours.h"
#include "io/zarr/codecs.h"
#include "io/zarr/json.h"

namespace lamina::io::zarr {
namespace {

Json axesJson(const Calibration& calibration) {
  constexpr std::array kUnitNames = {"angstrom",   "nanometer", "micrometer", "millimeter",
                                     "centimeter", "meter",     "inch"};
  Json axes = {{{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}}};
  if (calibration.frame_interval_s) axes[0]["unit"] = "second";
  for (int axis = 0; axis < 3; ++axis) {
    axes.push_back({{"name", std::string(1, "zyx"[axis])}, {"type", "space"}});
    if (calibration.unit && calibration.spacing[axis]) {
      axes.back()["unit"] = kUnitNames.at(static_cast<std::size_t>(*calibration.unit));
    }
  }
  return axes;
}

Json levelJson(const StackInfo& info, Index level) {
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  const double factor = std::ldexp(1, static_cast<int>(level));
  const double y = spacing.y.value_or(1);
  const double x = spacing.x.value_or(1);
  Json transformations = Json::array();
  transformations.push_back(
      {{"type", "scale"},
       {"scale", {frame_interval_s.value_or(1), 1.0, spacing.z.value_or(1), factor * y, factor * x}}});
  // A mean lies between the pixels that it was taken of.
  if (const double shift = (factor - 1) / 2; level > 0 && averages(info)) {
    transformations.push_back(
        {{"type", "translation"}, {"translation", {0.0, 0.0, 0.0, shift * y, shift * x}}});
  }
  return {{"path", std::to_string(level)}, {"coordinateTransformations", transformations}};
}

/// The format requires a colour and a window, also where the stack has none.
Json channelJson(const StackInfo& info, Index c, Interval values) {
  constexpr std::array kColours = {"00FF00", "FF00FF", "00FFFF", "FFFF00", "FF0000", "0000FF"};
  const Channel channel = info.channel(c);
  std::string colour = info.shape.c == 1 ? "FFFFFF" : kColours[c % kColours.size()];
  if (channel.colours) colour = formatHexColour(channel.colours->back());
  if (values.low > values.high) values = {0, 1};
  const Interval shown = channel.display_range.value_or(values);
  return {{"label", channel.name},
          {"color", colour},
          {"active", true},
          {"window", {{"min", values.low}, {"max", values.high}, {"start", shown.low}, {"end", shown.high}}}};
}

}  // namespace

std::string describeLevel(const Level& level, SampleType type, bool compressed) {
  const auto lengths = [](const Shape& shape) { return Json{shape.t, shape.c, shape.z, shape.y, shape.x}; };
  return Json{{"zarr_format", 2},
              {"shape", lengths(level.shape)},
              {"chunks", lengths(level.chunk)},
              {"dtype", formatTypeCode(type)},
              {"order", "C"},
              {"fill_value", 0},
              {"filters", nullptr},
              {"compressor", compressed ? Json::parse(kBloscSettings) : Json()},
              {"dimension_separator", "/"}}
      .dump(2);
}

std::string describeImage(const StackInfo& info, Index levels, const std::vector<Interval>& ranges,
                          const std::string& recipe) {
  Json multiscale = {{"version", "0.4"},
                     {"axes", axesJson(info.calibration)},
                     {"type", averages(info) ? "mean" : "nearest"}};
  for (Index level = 0; level < levels; ++level) multiscale["datasets"].push_back(levelJson(info, level));
  Json attributes;
  attributes["multiscales"].push_back(multiscale);
  for (Index c = 0; c < info.shape.c; ++c)
    attributes["omero"]["channels"].push_back(channelJson(info, c, ranges[c]));
  if (info.kind == StackKind::Labels) attributes["image-label"]["version"] = "0.4";
  for (const auto& [key, value] : arrayNotesOn(info, recipe).entries) attributes["lamina"][key] = value;
  return attributes.dump(2, ' ', true, Json::error_handler_t::replace);
}

}  // namespace lamina::io::zarr
