#include "io/czi/description.h"

#include <pugixml.hpp>

#include "core/text.h"
#include "io/colours.h"
#include "io/limits.h"

namespace lamina::io::czi {
namespace {

std::string_view textAt(pugi::xml_node node, const char* path) {
  return trim(node.first_element_by_path(path).child_value());
}

/// "#RRGGBB" or "#AARRGGBB".
std::optional<ColourMap> parseColour(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
  const Rgb colour = parseHexColour(text.substr(text.size() - 6)).value_or(Rgb{});
  return colour == Rgb{} ? std::nullopt : std::optional(colourRamp(colour));
}

/// Channels are described twice, as acquired and as displayed, and either may be missing.
std::vector<Channel> readChannels(pugi::xml_node acquired, pugi::xml_node displayed) {
  std::vector<Channel> channels;
  while ((acquired || displayed) && std::ssize(channels) < kMaxChannels) {
    Channel channel{acquired.attribute("Name").value(), parseColour(textAt(displayed, "Color"))};
    if (channel.name.empty()) channel.name = displayed.attribute("Name").value();
    if (!channel.colours) channel.colours = parseColour(textAt(acquired, "Color"));
    if (textAt(displayed, "ColorMode") == "None") channel.colours.reset();
    channels.push_back(std::move(channel));
    acquired = acquired.next_sibling("Channel");
    displayed = displayed.next_sibling("Channel");
  }
  return channels;
}

Calibration readCalibration(pugi::xml_node scaling, pugi::xml_node dimensions) {
  const auto spacing = [&](const char* axis) -> std::optional<double> {
    const std::optional<double> metres =
        parseNumber(textAt(scaling.find_child_by_attribute("Distance", "Id", axis), "Value"));
    if (!metres) return std::nullopt;
    // Without the rounding, 1e-7 m would become 0.09999999999999999.
    return parseNumber(formatNumber(convertLength(*metres, Unit::Metre, Unit::Micrometre), 15));
  };
  std::optional<double> interval_s = parseNumber(textAt(dimensions, "T/Positions/Interval/Increment"));
  if (interval_s <= 0.0) interval_s.reset();
  return {{spacing("Z"), spacing("Y"), spacing("X")}, Unit::Micrometre, interval_s};
}

}  // namespace

std::optional<Description> parseDescription(std::string_view xml) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size())) return std::nullopt;
  const pugi::xml_node metadata = document.document_element().child("Metadata");
  const pugi::xml_node image = metadata.first_element_by_path("Information/Image");
  const pugi::xml_node dimensions = image.child("Dimensions");

  Description description{
      .calibration = readCalibration(metadata.first_element_by_path("Scaling/Items"), dimensions),
      .channels = readChannels(dimensions.first_element_by_path("Channels/Channel"),
                               metadata.first_element_by_path("DisplaySetting/Channels/Channel")),
      .planes = 1};
  for (const pugi::xml_node scene : dimensions.first_element_by_path("S/Scenes").children("Scene")) {
    description.scene_names.emplace(scene.attribute("Index").as_int(), scene.attribute("Name").value());
  }
  for (const char* size : {"SizeT", "SizeC", "SizeZ", "SizeS", "SizeB", "SizeV", "SizeI", "SizeR", "SizeH"}) {
    description.planes = checkedProduct({description.planes, parseInteger(textAt(image, size)).value_or(1)});
  }
  return description;
}

}  // namespace lamina::io::czi
