// The layouts of Imaris and BigDataViewer, which keep each volume of an image in a dataset of its own.

#include <pugixml.hpp>
#include <set>

#include "core/saturate.h"
#include "io/hdf5/datasets.h"
#include "io/levels.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/units.h"
#include "io/words.h"

namespace lamina::io::hdf5 {
namespace {

/// Fills in the shape and type. The image ends before the first time point that lacks a channel.
void completeImage(Image& image, const Archive& archive, Index channels, Opening& opening) {
  const Storage storage = archive.storage(image.paths.front());
  if (storage.lengths.size() != 3 || !storage.code)
    throw archive.file()->damaged(image.paths.front(), " is no volume of numbers");
  if (std::ssize(image.paths) % channels != 0) {
    opening.reportDamage(archive.file()->path(), "is incomplete: its last time point lacks channels",
                         "That one is left out");
  }
  image.info.shape = {std::ssize(image.paths) / channels, channels, storage.lengths[0], storage.lengths[1],
                      storage.lengths[2]};
  image.info.type = storage.code->type;
}

/// Adds the levels of a large image, which end at one that lacks a volume. `renamed` gives the name that a
/// dataset has at a level.
void addLevels(Image& image, const Archive& archive, const std::vector<std::string>& datasets,
               const std::function<std::string(const std::string& path, Index level)>& renamed) {
  if (image.info.shape.volume(0, 0).voxels() < kLeastVoxelsWithLevels) return;
  const std::set<std::string_view> known(datasets.begin(), datasets.end());
  for (Index number = 1;; ++number) {
    Image level{.info = image.info};
    for (const std::string& path : image.paths) {
      if (!known.contains(level.paths.emplace_back(renamed(path, number)))) return;
    }
    const std::string& first = level.paths.front();
    const std::vector<Index> lengths = archive.storage(first).lengths;
    if (lengths.size() != 3) return;
    // Imaris pads its datasets, and says beside each how much is the image.
    const KeyValues facts = archive.attributes(first.substr(0, first.rfind('/')));
    for (int i = 0; i < 3; ++i) {
      const Index length =
          std::min(lengths[i], facts.integer(concat("ImageSize", "ZYX"[i])).value_or(lengths[i]));
      if (length < 1) return;
      lengthOf(level.info.shape, "ZYX"[i]) = length;
    }
    image.levels.push_back(std::move(level));
  }
}

Channel imarisChannel(const KeyValues& attributes) {
  Channel channel{.name = std::string(attributes.text("Name"))};
  const auto number = [](std::string_view word) { return parseNumber(word).value_or(0); };
  if (const std::vector<std::string_view> rgb = wordsOf(attributes.text("Color")); rgb.size() == 3) {
    const auto part = [&](int i) { return saturate<std::uint8_t>(255 * number(rgb[i])); };
    channel.colours = colourRamp({part(0), part(1), part(2)});
  }
  if (const std::vector<std::string_view> range = wordsOf(attributes.text("ColorRange")); range.size() == 2) {
    channel.display_range = {number(range[0]), number(range[1])};
  }
  return channel;
}

/// Names and voxel sizes are in the XML file that goes with the HDF5 file.
void takeViewSetups(const Archive& archive, std::map<Index, Image>& images, Opening& opening) {
  const std::filesystem::path path = std::filesystem::path(archive.file()->path()).replace_extension(".xml");
  if (std::error_code ignored; !exists(path, ignored)) return;
  const std::shared_ptr<const File> file = opening.openFile(path);
  pugi::xml_document document;
  if (!document.load_string(file->readBlock(0, file->size()).c_str())) {
    return opening.reportDamage(path, "is truncated, or is not XML", "The voxel size is unknown");
  }
  for (const pugi::xml_node setup :
       document.first_element_by_path("SpimData/SequenceDescription/ViewSetups").children("ViewSetup")) {
    const auto image = images.find(parseInteger(setup.child_value("id")).value_or(-1));
    if (image == images.end()) continue;
    if (const std::string_view name = setup.child_value("name"); !name.empty()) image->second.name = name;
    const pugi::xml_node voxel = setup.child("voxelSize");
    const std::vector<std::string_view> sizes = wordsOf(voxel.child_value("size"));
    for (std::size_t i = 0; i < sizes.size() && sizes.size() == 3; ++i) {
      calibrateAxis(image->second.info.calibration, "XYZ"[i], parseNumber(sizes[i]).value_or(0),
                    voxel.child_value("unit"));
    }
  }
}

}  // namespace

std::vector<Image> imarisImages(const Archive& archive, const std::vector<std::string>& datasets,
                                Opening& opening) {
  const std::set<std::string_view> known(datasets.begin(), datasets.end());
  const auto volume = [](Index t, Index c) {
    return concat("/DataSet/ResolutionLevel 0/TimePoint ", t, "/Channel ", c, "/Data");
  };
  Image image;
  Index channels = 0;
  for (; known.contains(volume(0, channels)); ++channels) {
    image.info.channels.push_back(
        imarisChannel(archive.attributes(concat("/DataSetInfo/Channel ", channels))));
  }
  if (channels == 0) return {};
  for (Index i = 0; known.contains(volume(i / channels, i % channels)); ++i)
    image.paths.push_back(volume(i / channels, i % channels));
  completeImage(image, archive, channels, opening);

  // The datasets are padded to whole chunks.
  const KeyValues facts = archive.attributes("/DataSetInfo/Image");
  for (int i = 0; i < 3; ++i) {
    const char axis = "XYZ"[i];
    Index& length = lengthOf(image.info.shape, axis);
    length = std::min(length, facts.integer(std::string(1, axis)).value_or(length));
    const double extent =
        facts.number(concat("ExtMax", i)).value_or(0) - facts.number(concat("ExtMin", i)).value_or(0);
    calibrateAxis(image.info.calibration, axis, extent / static_cast<double>(std::max<Index>(length, 1)),
                  facts.has("Unit") ? facts.text("Unit") : "um");
  }
  addLevels(image, archive, datasets, [](const std::string& path, Index level) {
    return concat("/DataSet/ResolutionLevel ", level, path.substr(path.find("/TimePoint")));
  });
  return {image};
}

std::vector<Image> bigDataViewerImages(const Archive& archive, const std::vector<std::string>& datasets,
                                       Opening& opening) {
  std::map<Index, Image> by_setup;
  for (const std::string& path : datasets) {
    const std::vector<std::string_view> parts = wordsOf(path, "/");
    if (parts.size() != 4 || !path.ends_with("/0/cells") || !parts[0].starts_with('t') ||
        !parts[1].starts_with('s'))
      continue;
    const std::optional<Index> setup = parseInteger(parts[1].substr(1));
    if (!setup) continue;
    by_setup[*setup].name = parts[1];
    by_setup[*setup].paths.push_back(path);
  }
  if (by_setup.empty()) return {};
  takeViewSetups(archive, by_setup, opening);
  std::vector<Image> images;
  for (auto& [setup, image] : by_setup) {
    completeImage(image, archive, 1, opening);
    // Java has no unsigned types, so the program stores them as signed.
    const std::string type(
        archive.attributes(concat("/", wordsOf(image.paths.front(), "/")[1])).text("dataType"));
    if (image.info.type == SampleType::Int16 && type != "int16") image.info.type = SampleType::UInt16;
    addLevels(image, archive, datasets, [](const std::string& path, Index level) {
      return concat(path.substr(0, path.rfind("0/cells")), level, "/cells");
    });
    images.push_back(std::move(image));
  }
  return images;
}

}  // namespace lamina::io::hdf5
