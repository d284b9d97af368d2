#include "io/zarr/image.h"

#include "io/colours.h"
#include "io/limits.h"
#include "io/zarr/json.h"

namespace lamina::io::zarr {
namespace {

Channel channelOf(const Json& omero) {
  Channel channel{.name = textOf(member(omero, "label"))};
  std::string hex = textOf(member(omero, "color"));
  std::erase(hex, '#');
  if (const std::optional<Rgb> colour = parseHexColour(hex)) channel.colours = colourRamp(*colour);
  const Json& start = member(member(omero, "window"), "start");
  const Json& end = member(member(omero, "window"), "end");
  if (start.is_number() && end.is_number()) channel.display_range = {start.get<double>(), end.get<double>()};
  return channel;
}

/// `ome` is where version 0.5 has moved OME-Zarr's part of `attributes`.
Image imageOf(const File& file, const Json& multiscale, const Json& ome, const Json& attributes) {
  const Json& levels = member(multiscale, "datasets");
  if (levels.empty()) throw file.damaged("it lists an image with no levels");
  Image image{.path = textOf(member(levels.front(), "path")),
              .letters = lettersOf(member(multiscale, "axes")),
              .labels = ome.contains("image-label")};
  for (const Json& level : levels) {
    if (&level != &levels.front()) image.coarser_paths.push_back(textOf(member(level, "path")));
  }
  for (const Json& axis : member(multiscale, "axes")) image.units.push_back(textOf(member(axis, "unit")));
  for (const Json* owner : {&levels.front(), &multiscale}) {
    for (const Json& transformation : member(*owner, "coordinateTransformations")) {
      const Json& scale = member(transformation, "scale");
      if (!scale.is_array() || scale.size() != image.units.size()) continue;
      image.scale.resize(scale.size(), 1);
      for (std::size_t i = 0; i < scale.size(); ++i)
        image.scale[i] *=
            scale[i].is_number() ? scale[i].get<double>() : parseNumber(textOf(scale[i])).value_or(0);
    }
  }
  for (const Json& channel : member(member(ome, "omero"), "channels")) {
    if (std::ssize(image.channels) < kMaxChannels) image.channels.push_back(channelOf(channel));
  }
  for (const auto& note : member(attributes, "lamina").items())
    image.notes.entries[note.key()] = textOf(note.value());
  return image;
}

}  // namespace

std::vector<Image> imagesOf(const File& file, const Json& attributes) {
  std::vector<Image> images;
  const Json& ome = attributes.contains("ome") ? member(attributes, "ome") : attributes;
  for (const Json& multiscale : member(ome, "multiscales")) {
    if (images.size() == 64) throw file.damaged("it lists more than 64 images in one group");
    images.push_back(imageOf(file, multiscale, ome, attributes));
  }
  return images;
}

}  // namespace lamina::io::zarr
