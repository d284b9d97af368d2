#include "io/lif/channels.h"

#include <map>
#include <utility>

#include "io/colours.h"
#include "io/limits.h"

namespace lamina::io::lif {
namespace {

SampleType sampleTypeOf(const File& file, pugi::xml_node channel) {
  const int bits = channel.attribute("Resolution").as_int();
  const int kind = channel.attribute("DataType").as_int();
  if (channel.attribute("BitInc").as_int() != 0) {
    throw file.error("is a LIF with packed bits, which Lamina does not read. Export it from LAS X as TIFF.");
  }
  if (kind == 0 && bits >= 1 && bits <= 64) {
    return bits <= 8    ? SampleType::UInt8
           : bits <= 16 ? SampleType::UInt16
           : bits <= 32 ? SampleType::UInt32
                        : SampleType::UInt64;
  }
  if (kind == 1 && (bits == 16 || bits == 32 || bits == 64)) {
    return bits == 16 ? SampleType::Float16 : bits == 32 ? SampleType::Float32 : SampleType::Float64;
  }
  throw file.damaged("a channel claims ", bits, " bits of data type ", kind);
}

std::optional<ColourMap> coloursOf(pugi::xml_node channel) {
  constexpr std::array<std::pair<std::string_view, Rgb>, 7> kTables = {{{"red", {255, 0, 0}},
                                                                        {"green", {0, 255, 0}},
                                                                        {"blue", {0, 0, 255}},
                                                                        {"cyan", {0, 255, 255}},
                                                                        {"magenta", {255, 0, 255}},
                                                                        {"yellow", {255, 255, 0}},
                                                                        {"gray", {255, 255, 255}}}};
  const std::string table = lowerCase(channel.attribute("LUTName").value());
  for (const auto& [name, colour] : kTables) {
    if (name == table)
      return channel.attribute("IsLUTInverted").as_bool() ? colourRamp({}, colour) : colourRamp(colour);
  }
  return std::nullopt;
}

/// "Leica/FITC" names the database too.
std::string dyeName(std::string_view entry) {
  return std::string(entry.starts_with("Leica/") ? entry.substr(6) : entry);
}

std::string statedDye(pugi::xml_node channel) {
  for (const pugi::xml_node property : channel.children("ChannelProperty")) {
    if (property.child_value("Key") == std::string_view("DyeName"))
      return dyeName(property.child_value("Value"));
  }
  return {};
}

/// Each active detector makes a channel, which is named after its dye if one was chosen.
void addDetectorNames(pugi::xml_node setting, std::vector<std::string>& names) {
  std::map<int, std::string> dyes;
  for (const pugi::xml_node band : setting.child("Spectro").children("MultiBand")) {
    dyes[band.attribute("Channel").as_int()] = dyeName(band.attribute("DyeName").value());
  }
  for (const pugi::xml_node detector : setting.child("DetectorList").children("Detector")) {
    if (!detector.attribute("IsActive").as_bool()) continue;
    const std::string dye = std::exchange(dyes[detector.attribute("Channel").as_int()], {});
    names.push_back(dye.empty() ? detector.attribute("Name").value() : dye);
  }
}

/// The names of the channels that the microscope's settings would make.
std::vector<std::string> namesFromSettings(pugi::xml_node image) {
  constexpr const char* kConfocal = "ATLConfocalSettingDefinition";
  const pugi::xml_node hardware = image.find_child_by_attribute("Attachment", "Name", "HardwareSetting");
  std::vector<std::string> names;
  for (const pugi::xml_node channel :
       hardware.first_element_by_path("ATLCameraSettingDefinition/WideFieldChannelConfigurator")
           .children("WideFieldChannelInfo")) {
    const std::string_view own = channel.attribute("UserDefName").value();
    names.emplace_back(own.empty() ? channel.attribute("FluoCubeName").value() : own);
  }
  for (const pugi::xml_node setting :
       hardware.first_element_by_path("LDM_Block_Sequential/LDM_Block_Sequential_List").children(kConfocal)) {
    addDetectorNames(setting, names);
  }
  if (names.empty()) addDetectorNames(hardware.child(kConfocal), names);
  return names;
}

}  // namespace

std::vector<StoredChannel> readChannels(const File& file, pugi::xml_node image) {
  const auto described =
      image.first_element_by_path("ImageDescription/Channels").children("ChannelDescription");
  std::vector<pugi::xml_node> nodes(described.begin(), described.end());
  if (std::ssize(nodes) > kMaxChannels) throw file.damaged("an image claims ", nodes.size(), " channels");
  const auto offset_of = [](pugi::xml_node node) -> Index { return node.attribute("BytesInc").as_llong(); };
  const auto colour_of = [](pugi::xml_node node) { return node.attribute("ChannelTag").as_int(); };
  std::ranges::stable_sort(nodes, {}, offset_of);
  for (std::size_t c = 0; c + 2 < nodes.size(); ++c) {
    if (colour_of(nodes[c]) == 3 && colour_of(nodes[c + 1]) == 2 && colour_of(nodes[c + 2]) == 1) {
      std::swap(nodes[c], nodes[c + 2]);
      c += 2;
    }
  }

  const std::vector<std::string> names = namesFromSettings(image);
  const std::vector<Channel> colours = rgbChannels(3);
  std::vector<StoredChannel> channels;
  for (const pugi::xml_node node : nodes) {
    Channel channel{statedDye(node), coloursOf(node)};
    if (channel.name.empty() && names.size() == nodes.size()) channel.name = names[channels.size()];
    if (colour_of(node) >= 1 && colour_of(node) <= 3) channel = colours[colour_of(node) - 1];
    channels.push_back({std::move(channel), sampleTypeOf(file, node), offset_of(node)});
  }
  return channels;
}

}  // namespace lamina::io::lif
