#include <pugixml.hpp>
#include <sstream>

#include "core/text.h"
#include "io/notes.h"
#include "io/tiff/dressing.h"

namespace lamina::io::tiff {
namespace {

constexpr std::string_view kOmeSchema = "http://www.openmicroscopy.org/Schemas/OME/2016-06";

template <class... Parts>
void setAttribute(pugi::xml_node node, const std::string& name, const Parts&... parts) {
  node.append_attribute(name.c_str()) = concat(parts...).c_str();
}

std::string_view omeType(SampleType type) {
  return type == SampleType::Float32 ? "float" : type == SampleType::Float64 ? "double" : nameOf(type);
}

std::string_view omeUnit(std::optional<Unit> unit) {
  return !unit ? "pixel" : *unit == Unit::Inch ? "in" : symbolOf(*unit);
}

void addOmeChannels(pugi::xml_node pixels, const StackInfo& info) {
  for (Index c = 0; c < info.shape.c; ++c) {
    const Channel channel = info.channel(c);
    const pugi::xml_node node = pixels.append_child("Channel");
    setAttribute(node, "ID", "Channel:0:", c);
    setAttribute(node, "SamplesPerPixel", 1);
    if (!channel.name.empty()) setAttribute(node, "Name", channel.name);
    if (!channel.colours) continue;
    const Rgb top = channel.colours->back();
    const std::uint32_t rgba = (std::uint32_t{top.red} << 24) | (top.green << 16) | (top.blue << 8) | 255;
    if (top != Rgb{}) setAttribute(node, "Color", static_cast<std::int32_t>(rgba));
  }
}

void addOmePixels(pugi::xml_node image, const StackInfo& info) {
  pugi::xml_node pixels = image.append_child("Pixels");
  setAttribute(pixels, "ID", "Pixels:0");
  setAttribute(pixels, "DimensionOrder", "XYZCT");
  setAttribute(pixels, "Type", omeType(info.type));
  const Shape& shape = info.shape;
  for (const auto& [axis, length] :
       {std::pair{'X', shape.x}, {'Y', shape.y}, {'Z', shape.z}, {'C', shape.c}, {'T', shape.t}}) {
    setAttribute(pixels, concat("Size", axis), length);
  }
  for (const int axis : {2, 1, 0}) {
    const std::optional<double> length = info.calibration.spacing[axis];
    if (!length) continue;
    setAttribute(pixels, concat("PhysicalSize", "ZYX"[axis]), *length);
    setAttribute(pixels, concat("PhysicalSize", "ZYX"[axis], "Unit"), omeUnit(info.calibration.unit));
  }
  if (const std::optional<double> interval = info.calibration.frame_interval_s) {
    setAttribute(pixels, "TimeIncrement", *interval);
    setAttribute(pixels, "TimeIncrementUnit", "s");
  }
  addOmeChannels(pixels, info);
  const pugi::xml_node data = pixels.append_child("TiffData");
  setAttribute(data, "IFD", 0);
  setAttribute(data, "PlaneCount", shape.planes());
}

}  // namespace

Dressing dressForOme(const StackInfo& info, const std::string& recipe) {
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  setAttribute(declaration, "version", "1.0");
  setAttribute(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("OME");
  setAttribute(root, "xmlns", kOmeSchema);
  setAttribute(root, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance");
  setAttribute(root, "xsi:schemaLocation", kOmeSchema, " ", kOmeSchema, "/ome.xsd");
  setAttribute(root, "Creator", "Lamina " LAMINA_VERSION);

  pugi::xml_node image = root.append_child("Image");
  setAttribute(image, "ID", "Image:0");
  addOmePixels(image, info);
  setAttribute(image.append_child("AnnotationRef"), "ID", "Annotation:0");
  pugi::xml_node annotation = root.append_child("StructuredAnnotations").append_child("MapAnnotation");
  setAttribute(annotation, "ID", "Annotation:0");
  pugi::xml_node pairs = annotation.append_child("Value");
  for (const auto& [key, value] : notesOn(info, recipe).entries) {
    const pugi::xml_node pair = pairs.append_child("M");
    setAttribute(pair, "K", key);
    pair.text() = value.c_str();
  }

  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw, pugi::encoding_utf8);
  Dressing dressing{.order = "TCZ"};
  dressing.tags.setText(Tag::Description, xml.str());
  // For programs that know no OME, such as ImageJ without Bio-Formats.
  const Calibration& calibration = info.calibration;
  if (calibration.unit && calibration.spacing.x && calibration.spacing.y) {
    const double per_cm = convertLength(1, Unit::Centimetre, *calibration.unit);
    const double along_x = per_cm / *calibration.spacing.x;
    const double along_y = per_cm / *calibration.spacing.y;
    if (std::min(along_x, along_y) > 1e-3 && std::max(along_x, along_y) < 1e9) {
      dressing.tags.setRational(Tag::XResolution, along_x);
      dressing.tags.setRational(Tag::YResolution, along_y);
      dressing.tags.setShort(Tag::ResolutionUnit, ResolutionUnit::Centimetre);
    }
  }
  return dressing;
}

}  // namespace lamina::io::tiff
