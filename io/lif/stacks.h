#pragma once

#include "io/dataset.h"
#include "io/lif/images.h"
#include "io/shortfall.h"

namespace lamina::io::lif {

/// Channels of an image that share a type. Each index along the further dimensions makes a series of them.
struct Stack {
  std::string name{};
  StackInfo info{};
  /// The bytes from one index to the next. C has none, but an offset for each channel.
  Shape steps{0, 0, 0, 0, 0};
  std::vector<Index> channel_offsets{};
  /// Tiles, rotations and so on, slowest first.
  std::vector<Dimension> further{};

  /// May be kTooLarge.
  Index countSeries() const;
};

/// Whether no offset overflows, and no two pixels of a channel begin at the same byte.
bool fitsTogether(const Image& image);

/// For an image that fits together. The wavelengths of a spectral scan become channels, with one stack for
/// each detector.
std::vector<Stack> splitIntoStacks(const File& file, const Image& image);

/// Adds the series that are at least partly in `block`.
void addSeries(const std::shared_ptr<const File>& file, const Stack& stack, Range block, Shortfall& shortfall,
               std::vector<Series>& series);

}  // namespace lamina::io::lif
