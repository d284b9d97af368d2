#include "io/nd2/recovery.h"

#include <cmath>

#include "io/arrays/inflate.h"
#include "io/decompress.h"
#include "io/limits.h"
#include "io/nd2/chunks.h"

namespace lamina::io::nd2 {
namespace {

/// Rows are padded to a multiple of this.
constexpr Index kRowAlignmentBytes = 4;

/// What a few of the frames show by themselves.
struct Evidence {
  Index frame_bytes = 0;
  bool compressed = false;
  /// The leading part of each, one after the other.
  std::string pixels{};
};

struct Geometry {
  Index sample_bytes = 0;
  Index width = 0;
  Index row_bytes = 0;
};

/// Empty unless `stored` is a sound zlib stream.
std::string inflatedFrame(const File& file, const Range& stored) {
  constexpr Index kZlibHeaderBytes = 2;
  constexpr Index kMostBytes = Index{64} << 20;
  if (stored.size() <= kZlibHeaderBytes || stored.size() > kMostBytes ||
      file.readBlock(stored.begin, 1) != "x")
    return {};
  std::string frame = inflateBare(file, stored.begin + kZlibHeaderBytes, kMostBytes);
  const std::string data = file.readBlock(stored.begin, stored.size());
  const bool sound =
      decompressZlib(std::as_bytes(std::span(data)), std::as_writable_bytes(std::span(frame))).has_value();
  return sound ? frame : std::string();
}

Evidence gatherEvidence(const File& file, const std::vector<Index>& positions) {
  constexpr Index kEnoughBytes = Index{1} << 20;
  constexpr Index kMostFrames = 32;
  Evidence evidence;
  for (Index i = 0;
       i < std::min(std::ssize(positions), kMostFrames) && std::ssize(evidence.pixels) < kEnoughBytes; ++i) {
    if (positions[i] == 0) continue;
    const Range data = locateFrame(file, positions[i], i);
    const Range stored{std::min(data.begin + kStampBytes, data.end), data.end};
    const std::string inflated = inflatedFrame(file, stored);
    evidence.compressed = !inflated.empty();
    evidence.frame_bytes = evidence.compressed ? std::ssize(inflated) : stored.size();
    evidence.pixels += evidence.compressed
                           ? inflated.substr(0, kEnoughBytes)
                           : file.readBlock(stored.begin, std::min(stored.size(), kEnoughBytes));
  }
  return evidence;
}

std::optional<Geometry> geometryFromCamera(const Variant& planes, Index samples, Index frame_bytes) {
  const Variant& format = planes["sSampleSetting"]["a0"]["pCameraSetting"]["FormatQuality"];
  const Variant& region = format["rectSensorUser"];
  const Index width = region["right"].count() - region["left"].count();
  const Index height = region["bottom"].count() - region["top"].count();
  const Index bytes = format["fmtDesc"]["uiBpc"].count() > 8 ? 2 : 1;
  const Index row_bytes = checkedSum({checkedProduct({width, samples, bytes}), kRowAlignmentBytes - 1}) /
                          kRowAlignmentBytes * kRowAlignmentBytes;
  if (checkedProduct({row_bytes, height}) != frame_bytes) return std::nullopt;
  return Geometry{bytes, width, row_bytes};
}

/// The mean difference between numbers that are `lag` bytes apart. The root keeps a few bright spots from
/// deciding. Floats of one sign are ordered as their bits are.
double unlikeness(std::string_view pixels, Index sample_bytes, Index lag) {
  const auto number = [&](Index at) -> double {
    if (sample_bytes == 1) return static_cast<std::uint8_t>(pixels[at]);
    return sample_bytes == 2 ? loadNumber<std::uint16_t>(&pixels[at], std::endian::little)
                             : loadNumber<std::uint32_t>(&pixels[at], std::endian::little);
  };
  const Index count = (std::ssize(pixels) - lag) / sample_bytes;
  double sum = 0;
  for (Index i = 0; i < count; ++i)
    sum += std::sqrt(std::abs(number(i * sample_bytes) - number(i * sample_bytes + lag)));
  return sum / static_cast<double>(std::max<Index>(count, 1));
}

std::optional<Geometry> geometryFromPixels(const Evidence& evidence, Index samples) {
  constexpr Index kLeastSide = 8;
  constexpr Index kLongestRow = Index{1} << 15;
  const std::string_view pixels = evidence.pixels;
  // A byte is most like the same byte of the next pixel.
  Index bytes = 1;
  for (const Index wider : {2, 4}) {
    if (unlikeness(pixels, 1, wider * samples) < 0.95 * unlikeness(pixels, 1, bytes * samples)) bytes = wider;
  }
  const Index pixel_bytes = bytes * samples;
  // A pixel is more like the one below it than like those to either side of that, by more than chance.
  const double margin =
      1 - 4 / std::sqrt(static_cast<double>(std::ssize(pixels)) / static_cast<double>(bytes));
  std::optional<Geometry> best;
  double least = std::numeric_limits<double>::infinity();
  const Index most_row_bytes =
      std::min({evidence.frame_bytes / kLeastSide, kLongestRow * pixel_bytes, std::ssize(pixels) / 4});
  for (Index row = roundUp(kLeastSide * pixel_bytes, kRowAlignmentBytes); row <= most_row_bytes;
       row += kRowAlignmentBytes) {
    if (evidence.frame_bytes % row != 0 || row % pixel_bytes >= kRowAlignmentBytes) continue;
    const double below = unlikeness(pixels, bytes, row);
    if (below < least && below < margin * unlikeness(pixels, bytes, row - 3 * pixel_bytes) &&
        below < margin * unlikeness(pixels, bytes, row + 3 * pixel_bytes)) {
      least = below;
      best = Geometry{bytes, row / pixel_bytes, row};
    }
  }
  return best;
}

}  // namespace

Recovered recoverAttributes(const File& file, const Variant& picture, const std::vector<Index>& positions) {
  const Variant& planes = picture["sPicturePlanes"];
  const Index samples = planes["uiCompCount"].count();
  const Evidence evidence = gatherEvidence(file, positions);
  std::optional<Geometry> geometry;
  std::string how = "The size of its frames is taken from the camera's settings";
  if (evidence.frame_bytes > 0 && samples > 0 && samples <= kMaxChannels) {
    geometry = geometryFromCamera(planes, samples, evidence.frame_bytes);
    if (!geometry) {
      geometry = geometryFromPixels(evidence, samples);
      how =
          "The size and type of its frames are inferred from their pixels, so check that the picture looks "
          "right";
    }
  }
  if (!geometry) {
    throw file.error("is truncated or damaged: it has ", positions.size(), " whole frames, but lacks the ",
                     "attributes that give their width and height. Copy it again from the original.");
  }
  return {{.children = {{"uiWidth", concat(geometry->width)},
                        {"uiWidthBytes", concat(geometry->row_bytes)},
                        {"uiHeight", concat(evidence.frame_bytes / geometry->row_bytes)},
                        {"uiComp", concat(samples)},
                        {"uiBpcInMemory", concat(8 * geometry->sample_bytes)},
                        {"eCompression", evidence.compressed ? "0" : "2"}}},
          how};
}

}  // namespace lamina::io::nd2
