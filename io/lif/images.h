#pragma once

#include <string>
#include <vector>

#include "core/stack_info.h"
#include "io/file.h"

namespace lamina::io::lif {

/// The values of DimID that have a meaning of their own here.
enum DimensionId : Index { kX = 1, kY, kZ, kTime, kEmission, kRotation, kExcitation = 9, kTile, kLoop };

struct Dimension {
  Index id = 0;
  Index count = 1;
  Index step_bytes = 0;
  /// Where the first element is, and how far it is to the next: in micrometres, or in seconds.
  double origin = 0;
  double step = 0;
};

struct StoredChannel {
  Channel channel{};
  SampleType type = SampleType::UInt8;
  Index offset_bytes = 0;
};

/// An element of the XML that has pixels.
struct Image {
  /// With the folders that it is in.
  std::string name{};
  std::string block{};
  /// Those that have several elements, slowest first.
  std::vector<Dimension> dimensions{};
  /// In their stored order, except that colours are red, green, blue.
  std::vector<StoredChannel> channels{};
};

struct Catalogue {
  std::vector<Image> images{};
  /// The names of elements that hold photon counts for lifetime imaging, and of images with no pixels.
  std::vector<std::string> flim{};
  std::vector<std::string> empty{};
};

Catalogue listImages(const File& file, std::string_view xml);

}  // namespace lamina::io::lif
