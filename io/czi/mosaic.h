#pragma once

#include "io/czi/pixels.h"
#include "io/source.h"

namespace lamina::io::czi {

/// The subblocks of one series, arranged into planes. A plane is the bounding box of all tiles.
struct Mosaic {
  /// One plane of one subblock.
  struct Tile {
    /// In `order`.
    Index plane = 0;
    Index subblock = 0;
  };

  std::vector<Subblock> subblocks{};
  PixelFormat format{};
  /// The file's numbers for the channels that this series has, rising.
  std::vector<Index> channels{};
  /// The least T, Z, Y and X.
  Shape start{};
  /// A colour pixel counts as one channel here.
  Shape shape{};
  std::string order{};
  /// By plane, and then from the bottom to the top.
  std::vector<Tile> tiles{};

  /// Planes that have at least one tile.
  Index storedPlanes() const;
  /// How many planes come before the first with a tile that is cut or lost. Without a directory, that is the
  /// first with fewer tiles than others have.
  Index wholePlanes(bool directory_lost) const;
};

/// `subblocks` are in the order of the file, and have passed checkPixels.
Mosaic arrange(const File& file, std::vector<Subblock> subblocks, PixelFormat format);

/// `info.shape` may be cut short, and has the samples of colour pixels as channels: red, green, blue, alpha.
std::shared_ptr<const Source> openMosaic(std::shared_ptr<PixelReader> reader, Mosaic mosaic, StackInfo info);

}  // namespace lamina::io::czi
