#include "io/encoding.h"
#include "io/limits.h"
#include "io/plane_order.h"
#include "io/tiff/kinds.h"
#include "io/tiff/ome_files.h"
#include "io/tiff/tiff.h"
#include "io/tiff/xml.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

/// How many planes may be black for each that is there, so that a header cannot claim any amount of memory.
constexpr Index kHolesPerPage = 64;

bool looksLikeOme(std::string_view text) {
  const std::string_view start = trim(text.substr(0, File::kHeadBytes));
  if (!start.starts_with('<') && !start.starts_with("\xEF\xBB\xBF<")) return false;
  return start.find("<OME") != std::string_view::npos || start.find(":OME") != std::string_view::npos;
}

Calibration omeCalibration(pugi::xml_node pixels) {
  const auto length = [&](const char* value, const char* unit) {
    return Length{numberOf(pixels, value), pixels.attribute(unit).as_string("um")};
  };
  Calibration calibration = calibrationOf({length("PhysicalSizeZ", "PhysicalSizeZUnit"),
                                           length("PhysicalSizeY", "PhysicalSizeYUnit"),
                                           length("PhysicalSizeX", "PhysicalSizeXUnit")});
  calibration.frame_interval_s =
      inSeconds(numberOf(pixels, "TimeIncrement"), pixels.attribute("TimeIncrementUnit").as_string("s"));
  if (calibration.frame_interval_s > 0.0) return calibration;

  // Otherwise it is the mean of the intervals between the first planes of the time points.
  std::map<Index, double> times;
  for (const pugi::xml_node plane : childrenOf(pixels, "Plane")) {
    const std::optional<double> time =
        inSeconds(numberOf(plane, "DeltaT"), plane.attribute("DeltaTUnit").as_string("s"));
    const Index t = integerOf(plane, "TheT", 0);
    if (time && t >= 0 && integerOf(plane, "TheC", 0) == 0 && integerOf(plane, "TheZ", 0) == 0)
      times[t] = *time;
  }
  if (times.size() > 1) {
    calibration.frame_interval_s = (times.rbegin()->second - times.begin()->second) /
                                   static_cast<double>(times.rbegin()->first - times.begin()->first);
  }
  return calibration;
}

/// A page of several samples keeps its own colours.
void readOmeChannels(pugi::xml_node pixels, StackInfo& info) {
  const std::vector<pugi::xml_node> nodes = childrenOf(pixels, "Channel");
  if (nodes.empty() || (info.shape.c > 1 && std::ssize(nodes) != info.shape.c)) return;
  if (nodes.size() > 1 && info.shape.c == 1) info.channels.clear();
  info.channels.resize(std::min(std::ssize(nodes), kMaxChannels));
  for (std::size_t c = 0; c < info.channels.size(); ++c) {
    Channel& channel = info.channels[c];
    channel.name =
        nodes[c].attribute("Name").as_string(nodes[c].attribute("Fluor").as_string(channel.name.c_str()));
    const Index rgba = integerOf(nodes[c], "Color", 0);
    const auto part = [rgba](int shift) { return static_cast<std::uint8_t>(rgba >> shift); };
    if (const Rgb colour{part(24), part(16), part(8)}; colour != Rgb{}) channel.colours = colourRamp(colour);
  }
}

/// Turns the images of an OME document into series.
class OmeReader {
 public:
  /// `home` is the name of the TIFF that has the document, or empty if a companion file has it.
  OmeReader(pugi::xml_node root, std::string home, const std::filesystem::path& chosen,
            const Contents* opened, Opening& opening)
      : root_(root),
        home_(std::move(home)),
        chosen_(chosen),
        files_(chosen, opened, opening),
        opening_(opening) {
    for (const pugi::xml_node image : childrenOf(root_, "Image")) {
      for (const pugi::xml_node data : childrenOf(childOf(image, "Pixels"), "TiffData")) {
        const std::string_view name = childOf(data, "UUID").attribute("FileName").value();
        if (only_name_.empty()) only_name_ = name;
        one_file_ = one_file_ && (name.empty() || name == only_name_);
      }
    }
  }

  /// Nothing if the document does not describe the pages.
  std::optional<Dataset> read() {
    std::vector<PageStack> stacks;
    for (const pugi::xml_node image : childrenOf(root_, "Image")) {
      if (childOf(childOf(image, "Pixels"), "MetadataOnly")) continue;
      std::optional<PageStack> stack = readImage(image);
      if (!stack) return std::nullopt;
      stacks.push_back(std::move(*stack));
    }
    if (stacks.empty()) return std::nullopt;
    files_.reportDamage();
    warnOfFoldedAxes();
    Dataset dataset{.format = "OME-TIFF"};
    for (PageStack& stack : stacks) addSeries(dataset, chosen_, std::move(stack), opening_);
    return dataset;
  }

  /// How many pages read() gave a place.
  Index pagesPlaced() const { return placed_; }

 private:
  /// A file that was renamed is known by its UUID, or by being the only one.
  const OmeFiles::Listing& listingOf(pugi::xml_node data) {
    const pugi::xml_node uuid = childOf(data, "UUID");
    const std::string name = uuid.attribute("FileName").value();
    const std::string_view own_uuid = root_.attribute("UUID").value();
    const bool at_home =
        name.empty() || one_file_ || (!own_uuid.empty() && trim(uuid.child_value()) == own_uuid);
    return files_.listing(at_home && !home_.empty() ? home_ : name);
  }

  std::optional<PageStack> readImage(pugi::xml_node image) {
    const pugi::xml_node pixels = childOf(image, "Pixels");
    Shape shape{integerOf(pixels, "SizeT", 1), integerOf(pixels, "SizeC", 1), integerOf(pixels, "SizeZ", 1),
                integerOf(pixels, "SizeY", 0), integerOf(pixels, "SizeX", 0)};
    checkLimits(chosen_, shape, SampleType::UInt8);
    const std::string_view stated = pixels.attribute("DimensionOrder").as_string("XYCZT");
    const std::string order(stated.rbegin(), stated.rbegin() + std::min<Index>(std::ssize(stated), 3));
    if (!std::ranges::is_permutation(order, std::string_view("TCZ"))) return std::nullopt;

    // With no TiffData, the planes are the pages of this file from the first on.
    std::vector<pugi::xml_node> runs = childrenOf(pixels, "TiffData");
    if (runs.empty()) runs.emplace_back();
    PageStack stack{.name = image.attribute("Name").value(), .info = {.shape = {.y = shape.y, .x = shape.x}}};
    if (const PageRef* first = firstWholePage(runs)) stack.info = OmeFiles::infoOf(*first);
    if (stack.info.shape.y != shape.y || stack.info.shape.x != shape.x) return std::nullopt;

    shape.c = divideUp(shape.c, stack.info.shape.c);
    for (const char letter : order) stack.axes.push_back({letter, lengthOf(shape, letter)});
    for (const pugi::xml_node data : runs) placePages(data, order, shape, stack);
    stack.info.calibration = omeCalibration(pixels);
    readOmeChannels(pixels, stack.info);
    if (!notes_read_) stack.notes = readNotes();
    notes_read_ = true;
    return stack;
  }

  void warnOfFoldedAxes() const {
    const pugi::xml_node modulo = childOf(root_, "StructuredAnnotations").find_node([](pugi::xml_node node) {
      return std::string_view(node.name()).find("ModuloAlong") != std::string_view::npos;
    });
    if (!modulo) return;
    opening_.warn(aboutFile(chosen_, "has an axis of the type '", modulo.attribute("Type").value(),
                            "' folded into ", std::string_view(modulo.name()).back(),
                            ", and is opened so. The step along that axis does not hold."));
  }

  const PageRef* firstWholePage(const std::vector<pugi::xml_node>& runs) {
    for (const pugi::xml_node data : runs) {
      const std::vector<PageRef>& pages = listingOf(data).pages;
      const Index first = integerOf(data, "IFD", 0);
      if (Range{0, std::ssize(pages)}.contains(first) && pages[first].file) return &pages[first];
    }
    return nullptr;
  }

  void placePages(pugi::xml_node data, std::string_view order, const Shape& shape, PageStack& stack) {
    const OmeFiles::Listing& listing = listingOf(data);
    const PlanePosition start{integerOf(data, "FirstT", 0), integerOf(data, "FirstC", 0),
                              integerOf(data, "FirstZ", 0)};
    const Index first_page = integerOf(data, "IFD", 0);
    if (!Range{0, shape.t}.contains(start.t) || !Range{0, shape.c}.contains(start.c) ||
        !Range{0, shape.z}.contains(start.z) || first_page < 0) {
      return;
    }
    const Index first_plane = planeIndex(order, shape, start);
    const Index stated =
        integerOf(data, "PlaneCount", integerOf(data, "NumPlanes", data.attribute("IFD") ? 1 : kMaxPlanes));
    const Index count =
        std::min({stated, std::ssize(listing.pages) - first_page, shape.planes() - first_plane});
    if (count < 1) return;

    const Index grown = std::max(first_plane + count, std::ssize(stack.pages));
    placed_ += count;
    claimed_ += grown - std::ssize(stack.pages);
    if (placed_ + claimed_ > kHolesPerPage * files_.pagesListed() + 65536) {
      throw damagedError(chosen_, "its OME description claims far more planes than its files have");
    }
    stack.pages.resize(grown);
    const PageFormat format{shape.y, shape.x, stack.info.shape.c, stack.info.type};
    for (Index i = 0; i < count; ++i) {
      if (listing.formats[first_page + i] == format)
        stack.pages[first_plane + i] = listing.pages[first_page + i];
    }
  }

  /// Lamina writes one image to a file, and its notes as the only pairs whose keys begin with its name.
  KeyValues readNotes() const {
    KeyValues notes;
    for (const pugi::xml_node map : childrenOf(childOf(root_, "StructuredAnnotations"), "MapAnnotation")) {
      for (const pugi::xml_node pair : childrenOf(childOf(map, "Value"), "M")) {
        const std::string_view key = pair.attribute("K").value();
        if (key.starts_with("lamina_")) notes.entries.emplace(key, pair.child_value());
      }
    }
    // OME can leave a size out, so one that it states is meant.
    notes.entries.erase("lamina_depth");
    return notes;
  }

  pugi::xml_node root_;
  std::string home_;
  std::filesystem::path chosen_;
  OmeFiles files_;
  Opening& opening_;
  std::string_view only_name_;
  bool one_file_ = true;
  bool notes_read_ = false;
  Index placed_ = 0;
  Index claimed_ = 0;
};

/// The root, or an empty node if the XML is broken.
pugi::xml_node parseOme(pugi::xml_document& document, std::string_view xml) {
  const std::string text = asUtf8(xml);
  return document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8)
             ? childOf(document.root(), "OME")
             : pugi::xml_node();
}

struct OmeDocument {
  std::string xml{};
  /// As in OmeReader.
  std::string home{};
};

/// From a companion file or another TIFF of the set. Empty if that is not there.
OmeDocument fetchDocument(const std::filesystem::path& path, Opening& opening) {
  try {
    const std::shared_ptr<const File> file = opening.openFile(path);
    const std::optional<Header> header = readHeader(*file);
    if (!header) return {file->readBlock(0, file->size())};
    return {Directory(*file, *header, header->first_directory).text(Tag::Description),
            toUtf8(path.filename())};
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::optional<Dataset> readOme(const Contents& contents, Opening& opening) {
  if (!looksLikeOme(contents.description())) return std::nullopt;
  const std::filesystem::path& path = contents.file().path();
  OmeDocument found{contents.description(), toUtf8(path.filename())};
  pugi::xml_document document;
  pugi::xml_node root = parseOme(document, found.xml);
  std::string lack = "is damaged: its OME description is broken";
  if (const pugi::xml_node pointer = childOf(root, "BinaryOnly")) {
    const std::string name = pointer.attribute("MetadataFile").value();
    lack = concat("is one of a set of files that is described in ", name, ", which is missing or damaged");
    found = fetchDocument(path.parent_path() / pathFromUtf8(name).relative_path(), opening);
    root = parseOme(document, found.xml);
  }
  if (!root) {
    opening.reportDamage(path, lack, "Its own pages are opened without it");
    return std::nullopt;
  }
  OmeReader reader(root, found.home, path, &contents, opening);
  std::optional<Dataset> dataset = reader.read();
  if (!dataset) {
    opening.warn(aboutFile(path, "its OME description does not fit its pages, which are opened without it."));
    return std::nullopt;
  }
  if (const Index extra = std::ssize(contents.mainPages()) - reader.pagesPlaced(); extra > 0) {
    opening.warn(
        aboutFile(path, "its OME description has no place for ", extra, " of its pages. They are left out."));
  }
  dataset->metadata = withLineBreaks(found.xml);
  return dataset;
}

std::optional<Dataset> openOmeCompanion(const std::shared_ptr<const File>& file, Opening& opening) {
  if (!looksLikeOme(file->head())) return std::nullopt;
  const std::string xml = file->readBlock(0, file->size());
  pugi::xml_document document;
  const pugi::xml_node root = parseOme(document, xml);
  if (!root) throw file->damaged("its XML is broken or truncated");
  const pugi::xml_node data = childOf(childOf(childOf(root, "Image"), "Pixels"), "TiffData");
  std::optional<Dataset> dataset =
      childOf(data, "UUID") ? OmeReader(root, "", file->path(), nullptr, opening).read() : std::nullopt;
  if (!dataset || dataset->series.empty()) {
    throw file->error(
        "is OME-XML that describes no TIFF files beside it. Convert it to OME-TIFF with Bio-Formats.");
  }
  dataset->metadata = withLineBreaks(xml);
  return dataset;
}

}  // namespace lamina::io::tiff
