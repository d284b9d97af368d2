#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/opening.h"

// An ND2 file is a heap of named chunks, one for each frame and some for metadata, with a map at its end.
namespace lamina::io::nd2 {

inline constexpr std::string_view kChunkMagic = "\xDA\xCE\xBE\x0A";
/// The time stamp with which the data of a frame begins.
inline constexpr Index kStampBytes = 8;

struct Chunks {
  /// The positions of the chunks that describe the whole image, by name.
  std::map<std::string, Index, std::less<>> named{};
  /// The position of each frame up to the last that is there, and 0 for one that is not.
  std::vector<Index> frames{};
  /// The chunks were found by walking the file, and only whole ones count.
  bool map_lost = false;

  /// The data of a named chunk. Empty if there is none.
  std::string read(const File& file, std::string_view name) const;
};

Chunks findChunks(const File& file, const Job& job);

/// Where the data of frame `index` is, whose chunk is at `position`.
Range locateFrame(const File& file, Index position, Index index);

}  // namespace lamina::io::nd2
