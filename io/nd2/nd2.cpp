#include "io/nd2/nd2.h"

#include "io/colours.h"
#include "io/nd2/chunks.h"
#include "io/nd2/recovery.h"
#include "io/nd2/series.h"

namespace lamina::io::nd2 {
namespace {

constexpr std::string_view kSignature = "ND2 FILE SIGNATURE CHUNK NAME01!";

/// The first ND2 files are JPEG 2000 files with boxes of Nikon's own, and an index of those at the end.
void refuseLegacy(const File& file) {
  constexpr std::string_view kIndexSignature = "LABORATORY IMAGING ND BOX MAP 00";
  constexpr Index kTailBytes = kIndexSignature.size() + 8;
  if (file.size() < kTailBytes || file.head().substr(4, 4) != "jP  ") return;
  if (!file.readBlock(file.size() - kTailBytes, kTailBytes).starts_with(kIndexSignature)) return;
  throw file.error(
      "is a legacy ND2 made of JPEG 2000 pictures, which Lamina does not read. Save it again in ",
      "NIS-Elements, or convert it to OME-TIFF with bfconvert.");
}

struct Metadata {
  Variant text{};
  Variant attributes{};
  Variant experiment{};
  Variant picture{};
  Variant calibration{};
};

Metadata readMetadata(const File& file, const Chunks& chunks) {
  const auto read = [&](std::string_view stem, std::string_view ending) {
    const std::string binary = concat(stem, "LV", ending);
    return parseVariant(file,
                        chunks.read(file, chunks.named.contains(binary) ? binary : concat(stem, ending)));
  };
  return {read("ImageTextInfo", "!"), read("ImageAttributes", "!"), read("ImageMetadata", "!"),
          read("ImageMetadataSeq", "|0!"), read("ImageCalibration", "|0!")};
}

std::string formatMetadata(const Metadata& metadata) {
  std::string text;
  for (const Variant& item : metadata.text.children) {
    const std::string& words = item.children.empty() ? item.value : item["Text"].value;
    if (!words.empty()) text += words + "\n\n";
  }
  std::erase(text, '\r');
  return concat(text, "Attributes\n", formatVariant(metadata.attributes, 1), "Experiment\n",
                formatVariant(metadata.experiment, 1), "Picture\n", formatVariant(metadata.picture, 1));
}

/// The samples of a colour camera stay in their stored order, which is blue, green, red.
std::vector<Channel> readChannels(const Variant& planes, Index samples) {
  const Variant& list = planes[planes["sPlaneNew"].empty() ? "sPlane" : "sPlaneNew"];
  std::map<std::string_view, const Variant*> by_name;
  for (const Variant& plane : list.children) by_name.emplace(plane.name, &plane);

  std::vector<Channel> channels;
  for (std::size_t i = 0; i < list.children.size() && std::ssize(channels) < samples; ++i) {
    const auto numbered = by_name.find(concat("a", i));
    const Variant& plane = numbered == by_name.end() ? list.children[i] : *numbered->second;
    const std::string& name = plane["sDescription"].value;
    const Index components = std::clamp<Index>(plane["uiCompCount"].count(), 1, samples);
    if (components == 3) {
      const std::vector<Channel> colours = rgbChannels(3);
      for (auto colour = colours.rbegin(); colour != colours.rend(); ++colour) {
        channels.push_back(
            {list.children.size() > 1 ? concat(name, " ", colour->name) : colour->name, colour->colours});
      }
      continue;
    }
    const Index value = plane["uiColor"].count();
    const Rgb colour{static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8),
                     static_cast<std::uint8_t>(value >> 16)};
    channels.insert(channels.end(), components,
                    {name, colour == Rgb{} ? std::nullopt : std::optional(colourRamp(colour))});
  }
  return channels;
}

StackInfo describeFrame(const Frames& frames, const Metadata& metadata) {
  std::optional<double> pixel_um;
  if (metadata.calibration["bValid"].count() != 0) pixel_um = metadata.calibration["dCalibration"].number();
  if (metadata.picture["bCalibrated"].count() != 0) pixel_um = metadata.picture["dCalibration"].number();
  return {.shape = frames.shape(),
          .type = frames.type(),
          .calibration = {{std::nullopt, pixel_um, pixel_um}, Unit::Micrometre},
          .channels = readChannels(metadata.picture["sPicturePlanes"], frames.shape().c)};
}

/// An experiment that was stopped early leaves a sound file with fewer frames than its loops would make.
void reportMissing(const Frames& frames, Index planned, Index recorded, bool map_lost,
                   const Shortfall& shortfall, Opening& opening) {
  const File& file = frames.file();
  if (frames.count() == recorded && recorded > 0 && recorded < planned) {
    opening.warn(aboutFile(file.path(), "its experiment was stopped after ", recorded, " of ", planned,
                           " frames. ", shortfall.consequence(), "."));
  } else {
    shortfall.report(file, opening);
  }
  if (map_lost) {
    opening.reportDamage(file.path(), "is truncated or incomplete: the map of its chunks is missing",
                         concat("A search found ", frames.count() - frames.gaps(), " whole frames"));
  }
  if (frames.gaps() > 0) {
    opening.reportDamage(file.path(), concat("is incomplete: it lacks ", frames.gaps(), " of its frames"),
                         "They are black");
  }
  if (frames.count() > planned) {
    opening.warn(aboutFile(file.path(), "has ", frames.count() - planned, " more frames than its experiment ",
                           "describes. They are left out; export the file from NIS-Elements to see them."));
  }
}

Dataset openChunks(const std::shared_ptr<const File>& file, Opening& opening) {
  Chunks chunks = findChunks(*file, opening.job());
  Metadata metadata = readMetadata(*file, chunks);
  std::optional<Recovered> recovered;
  if (metadata.attributes.empty()) {
    recovered = recoverAttributes(*file, metadata.picture, chunks.frames);
    metadata.attributes = recovered->attributes;
  }
  const auto frames = std::make_shared<Frames>(file, metadata.attributes, std::move(chunks.frames));
  const Index recorded = metadata.attributes["uiSequenceCount"].count();
  std::vector<Loop> loops = readLoops(metadata.experiment);
  if (loops.empty()) loops.push_back({.axis = 'T', .count = std::max({frames->count(), recorded, Index{1}})});

  Shortfall shortfall;
  Dataset dataset{.format = "Nikon ND2",
                  .series = arrangeSeries(frames, loops, describeFrame(*frames, metadata), shortfall),
                  .metadata = formatMetadata(metadata)};
  reportMissing(*frames, countFrames(loops), recorded, chunks.map_lost, shortfall, opening);
  if (recovered) {
    opening.reportDamage(file->path(), "is truncated or damaged: it lacks its attributes", recovered->how);
  }
  return dataset;
}

}  // namespace

std::optional<Dataset> openNd2(const std::shared_ptr<const File>& file, Opening& opening) {
  refuseLegacy(*file);
  if (!file->head().starts_with(kChunkMagic) || file->head().find(kSignature) != 16) return std::nullopt;
  return openChunks(file, opening);
}

}  // namespace lamina::io::nd2
