#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/opening.h"

// A CZI file is a chain of segments. The pixels are in subblock segments, and a directory lists those.
namespace lamina::io::czi {

inline constexpr std::string_view kFileId = "ZISRAWFILE";
/// The dimensions that tell series apart, slowest first.
inline constexpr std::string_view kSeriesDimensions = "SBVIRH";

enum class Compression : std::int32_t { None = 0, Jpeg = 1, Lzw = 2, JpegXr = 4, Zstd0 = 5, Zstd1 = 6 };

/// What the directory says about a subblock.
struct Subblock {
  Index position = 0;
  /// Which file of a split document it is in.
  std::int32_t part = 0;
  std::int32_t pixel_type = 0;
  Compression compression = Compression::None;
  /// Of two tiles that overlap, the one with the greater number is on top.
  std::int32_t tile = 0;
  std::array<std::int32_t, kSeriesDimensions.size()> series{};
  /// The first index, the stored length and the pixels from one index to the next, along each axis.
  Shape start{0, 0, 0, 0, 0};
  Shape size{};
  Shape steps{};
  /// May be kTooLarge.
  Index pixels = 1;
  /// Stored at another scale than it is shown at, as the levels of a pyramid are.
  bool rescaled = false;
  /// It reaches over several indices of one of kSeriesDimensions.
  bool spans_series = false;
  /// The bytes up to the next subblock or the end of the file. 0 if the file ends before the subblock does.
  Index room_bytes = 0;
};

struct Contents {
  /// In the order of the file.
  std::vector<Subblock> subblocks{};
  std::int32_t part = 0;
  /// The subblocks were found by walking the chain, so any number of others may be lost.
  bool directory_lost = false;
  /// The file ends within a segment, or before one that its header points to.
  bool cut = false;
  std::string xml{};
  /// The mean time from one frame to the next, by the attached time stamps.
  std::optional<double> stamp_interval_s{};
};

Contents readContents(const File& file, const Job& job);

/// Where in the file the subblock's pixels are. It is an Error if its own header disagrees with the
/// directory.
Range locatePixels(const File& file, const Subblock& subblock);

}  // namespace lamina::io::czi
