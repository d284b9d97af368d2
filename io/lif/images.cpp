#include "io/lif/images.h"

#include "io/lif/channels.h"
#include "io/limits.h"

namespace lamina::io::lif {
namespace {

constexpr int kMaxFolderDepth = 64;
constexpr std::size_t kLongestImageName = 512;

/// What turns a dimension's numbers into micrometres or seconds. 0 if the unit is unknown.
double unitFactor(Index id, std::string_view unit) {
  if (id == kTime) return unit == "s" ? 1 : unit == "ms" ? 1e-3 : 0;
  const std::optional<Unit> length = parseUnit(unit);
  return length ? convertLength(1, *length, Unit::Micrometre) : 0;
}

/// Length reaches from the centre of the first element to that of the last.
std::vector<Dimension> readDimensions(pugi::xml_node image) {
  std::vector<Dimension> dimensions;
  for (const pugi::xml_node node :
       image.first_element_by_path("ImageDescription/Dimensions").children("DimensionDescription")) {
    const Index id = node.attribute("DimID").as_int();
    const Index count = std::max<Index>(node.attribute("NumberOfElements").as_llong(), 0);
    if (count == 1) continue;
    const double factor = unitFactor(id, node.attribute("Unit").value());
    const auto measure = [&](const char* name) {
      return parseNumber(node.attribute(name).value()).value_or(0) * factor;
    };
    dimensions.push_back({id, count, node.attribute("BytesInc").as_llong(), measure("Origin"),
                          measure("Length") / static_cast<double>(count - 1)});
  }
  std::ranges::stable_sort(dimensions, std::greater(), &Dimension::step_bytes);
  return dimensions;
}

class ElementWalk {
 public:
  explicit ElementWalk(const File& file) : file_(file) {}

  /// The outermost element is the project, whose name is no part of its images' names.
  void visit(pugi::xml_node element, const std::string& folder, int depth) {
    if (depth > kMaxFolderDepth) throw file_.damaged("its folders are more than ", kMaxFolderDepth, " deep");
    const std::string name = (folder + element.attribute("Name").value()).substr(0, kLongestImageName);
    const pugi::xml_node data = element.child("Data");
    if (data.child("Image")) addImage(name, data.child("Image"), element.child("Memory"));
    if (data.child("SingleMoleculeDetection")) catalogue_.flim.push_back(name);
    checkSeriesLimit(file_.path(), channels_ + std::ssize(catalogue_.flim) + std::ssize(catalogue_.empty));
    for (const pugi::xml_node child : element.child("Children").children("Element")) {
      visit(child, depth == 0 ? "" : name + "/", depth + 1);
    }
  }

  Catalogue take() { return std::move(catalogue_); }

 private:
  void addImage(const std::string& name, pugi::xml_node node, pugi::xml_node memory) {
    Image image{name, memory.attribute("MemoryBlockID").value(), readDimensions(node),
                readChannels(file_, node)};
    if (image.channels.empty() || memory.attribute("Size").as_llong(1) == 0 ||
        std::ranges::count(image.dimensions, 0, &Dimension::count) > 0) {
      catalogue_.empty.push_back(name);
      return;
    }
    channels_ += std::ssize(image.channels);
    catalogue_.images.push_back(std::move(image));
  }

  const File& file_;
  Catalogue catalogue_;
  Index channels_ = 0;
};

}  // namespace

Catalogue listImages(const File& file, std::string_view xml) {
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8)) {
    throw file.damaged("the description of its images is not XML");
  }
  const pugi::xml_node root = document.document_element();
  if (root.name() == std::string_view("LMSDataContainerEnhancedHeader")) {
    throw file.error(
        "is a LIFEXT file, which holds only previews and histograms. Open the LIF file beside it.");
  }
  ElementWalk walk(file);
  // Early LOF files have the <Data> of their one image and nothing around it.
  if (root.name() == std::string_view("Data")) walk.visit(document.root(), "", 0);
  for (const pugi::xml_node element : root.children("Element")) walk.visit(element, "", 0);
  return walk.take();
}

}  // namespace lamina::io::lif
