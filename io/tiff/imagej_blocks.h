#pragma once

#include <string>
#include <vector>

#include "core/stack_info.h"
#include "io/tiff/directory.h"
#include "io/tiff/directory_writer.h"

namespace lamina::io::tiff {

/// What ImageJ keeps in its own two tags.
struct ImageJBlocks {
  /// What Image > Show Info shows.
  std::string info{};
  /// One for each plane.
  std::vector<std::string> labels{};
  /// One for each channel, as are the colours.
  std::vector<Interval> ranges{};
  std::vector<ColourMap> colours{};
};

/// What makes no sense is left out.
ImageJBlocks readImageJBlocks(const Directory& directory);
void writeImageJBlocks(const ImageJBlocks& blocks, DirectoryWriter& directory);

}  // namespace lamina::io::tiff
