#include "io/czi/czi.h"

#include <set>

#include "io/colours.h"
#include "io/czi/description.h"
#include "io/czi/mosaic.h"
#include "io/encoding.h"
#include "io/limits.h"
#include "io/shortfall.h"

namespace lamina::io::czi {
namespace {

constexpr Index kMaxTiles = Index{1} << 22;

/// Channels of different pixel types cannot share a stack, so the type tells series apart too.
using SeriesKey = std::pair<decltype(Subblock::series), std::int32_t>;
using Groups = std::map<SeriesKey, std::vector<Subblock>>;

/// Pyramid levels repeat what the full-size subblocks show, but a channel with nothing else would be lost.
void dropRescaled(const File& file, std::vector<Subblock>& subblocks, Opening& opening) {
  std::set<Index> lost;
  for (const Subblock& subblock : subblocks) lost.insert(subblock.start.c);
  std::erase_if(subblocks, [](const Subblock& subblock) { return subblock.rescaled; });
  for (const Subblock& subblock : subblocks) lost.erase(subblock.start.c);
  if (lost.empty()) return;
  const std::string message = aboutFile(
      file.path(), "stores ", subblocks.empty() ? "its pictures" : concat(lost.size(), " of its channels"),
      " only at another scale, as PALM and raw Airyscan data do, and Lamina does not read those. ",
      "Export them from ZEN as OME-TIFF.");
  if (subblocks.empty()) throw Error(message);
  opening.warn(message);
}

Groups groupIntoSeries(const File& file, const std::vector<Subblock>& subblocks) {
  // One compressed or cut subblock may claim any number of planes, but real ones take a byte each at least.
  const Index limit = std::min(kMaxTiles, file.size() + (Index{1} << 16));
  Groups groups;
  Index tiles = 0;
  for (const Subblock& subblock : subblocks) {
    checkPixels(file, subblock);
    tiles = checkedSum({tiles, checkedProduct({subblock.size.t, subblock.size.c, subblock.size.z})});
    if (tiles > limit) throw file.damaged("it claims more than the limit of ", limit, " tiles");
    groups[{subblock.series, subblock.pixel_type}].push_back(subblock);
  }
  return groups;
}

/// Which of kSeriesDimensions, and lastly the pixel type, differ between series.
using Varying = std::array<bool, kSeriesDimensions.size() + 1>;

Varying findVarying(const Groups& groups) {
  Varying varying{};
  const SeriesKey& first = groups.begin()->first;
  for (const auto& [key, subblocks] : groups) {
    for (std::size_t i = 0; i < key.first.size(); ++i) varying[i] |= key.first[i] != first.first[i];
    varying.back() |= key.second != first.second;
  }
  return varying;
}

std::string nameSeries(const SeriesKey& key, PixelFormat format, const Varying& varying,
                       const Description& description) {
  constexpr std::array kWords = {"Scene ", "Block ", "View ", "Illumination ", "Rotation ", "Phase "};
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < kWords.size(); ++i) {
    if (varying[i]) parts.push_back(concat(kWords[i], Index{key.first[i]} + 1));
  }
  const auto scene = description.scene_names.find(key.first[0]);
  if (varying[0] && scene != description.scene_names.end() && !scene->second.empty())
    parts[0] = scene->second;
  if (varying.back()) parts.push_back(concat(nameOf(format.type), format.samples > 1 ? " RGB" : ""));
  return join(parts, ", ");
}

std::vector<Channel> channelsOf(const Mosaic& mosaic, const Description& description) {
  std::vector<Channel> channels;
  for (const Index c : mosaic.channels) {
    const Channel described =
        c >= 0 && c < std::ssize(description.channels) ? description.channels[c] : Channel{};
    if (mosaic.format.samples == 1) {
      channels.push_back(described);
      continue;
    }
    for (Channel& colour : rgbChannels(mosaic.format.samples)) {
      if (mosaic.channels.size() > 1 && !described.name.empty())
        colour.name = concat(described.name, " ", colour.name);
      channels.push_back(std::move(colour));
    }
  }
  return channels;
}

Description readDescription(const File& file, const Contents& contents, Opening& opening) {
  std::optional<Description> description = parseDescription(contents.xml);
  if (!description && !contents.xml.empty()) {
    opening.reportDamage(file.path(), "is damaged: its metadata is not XML",
                         "Its voxel size and channels are unknown");
  }
  if (!description) description.emplace();
  std::optional<double>& interval_s = description->calibration.frame_interval_s;
  if (!interval_s) interval_s = contents.stamp_interval_s;
  return std::move(*description);
}

void reportLostDirectory(const File& file, Index whole, const Description& description, Opening& opening) {
  const std::string count =
      description.planes > whole ? concat(whole, " of ", description.planes) : concat(whole);
  const std::string cause =
      concat("is truncated or incomplete: its directory is missing, and ", count, " planes are whole");
  if (whole == 0) throw file.error(cause, ". Copy it again from the original.");
  opening.reportDamage(file.path(), cause, "Only those are opened, and a mosaic may lack tiles");
}

std::vector<Series> openSeries(const std::shared_ptr<const File>& file, const Contents& contents,
                               const Description& description, Opening& opening) {
  Groups groups = groupIntoSeries(*file, contents.subblocks);
  const Varying varying = groups.empty() ? Varying{} : findVarying(groups);
  const auto reader = std::make_shared<PixelReader>(file, contents.subblocks);
  std::vector<Series> series;
  Shortfall shortfall;
  Index channels = 0;
  Index whole_planes = 0;
  Index absent_planes = 0;
  for (auto& [key, subblocks] : groups) {
    const PixelFormat format = checkPixels(*file, subblocks.front());
    Mosaic mosaic = arrange(*file, std::move(subblocks), format);
    channels += mosaic.shape.c * format.samples;
    checkSeriesLimit(file->path(), channels);
    const std::string name = nameSeries(key, format, varying, description);
    const Index whole = mosaic.wholePlanes(contents.directory_lost);
    whole_planes += whole;
    if (!contents.directory_lost) absent_planes += mosaic.shape.planes() - mosaic.storedPlanes();
    const std::optional<Shape> shape = shortfall.keep(name, mosaic.shape, mosaic.order, whole);
    if (!shape) continue;

    StackInfo info{.shape = *shape,
                   .type = format.type,
                   .calibration = description.calibration,
                   .channels = channelsOf(mosaic, description)};
    info.shape.c *= format.samples;
    if (info.shape.t == 1) info.calibration.frame_interval_s.reset();
    series.push_back({name, openMosaic(reader, std::move(mosaic), std::move(info))});
  }
  if (contents.directory_lost) reportLostDirectory(*file, whole_planes, description, opening);
  shortfall.report(*file, opening);
  if (absent_planes > 0) {
    opening.warn(aboutFile(file->path(), absent_planes, " of its planes were not acquired. They are black."));
  }
  return series;
}

}  // namespace

std::optional<Dataset> openCzi(const std::shared_ptr<const File>& file, Opening& opening) {
  if (!file->head().starts_with(kFileId)) return std::nullopt;
  Contents contents = readContents(*file, opening.job());
  dropRescaled(*file, contents.subblocks, opening);
  const Description description = readDescription(*file, contents, opening);
  Dataset dataset{.format = "Zeiss CZI",
                  .series = openSeries(file, contents, description, opening),
                  .metadata = withLineBreaks(contents.xml)};
  const bool planes_cut = std::ranges::count(contents.subblocks, 0, &Subblock::room_bytes) > 0;
  if (contents.cut && !contents.directory_lost && !planes_cut) {
    opening.reportDamage(file->path(),
                         concat("is truncated: it lacks ",
                                contents.xml.empty() ? "its metadata" : "attachments or pyramid levels"),
                         "All its planes are whole");
  }
  if (contents.part != 0) {
    opening.warn(aboutFile(file->path(), "is one part of a document that is split over several files. ",
                           "Only its own planes are opened."));
  }
  return dataset;
}

}  // namespace lamina::io::czi
