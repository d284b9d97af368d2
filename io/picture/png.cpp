#include <libdeflate.h>

#include "io/atomic_file.h"
#include "io/colours.h"
#include "io/decompress.h"
#include "io/limits.h"
#include "io/module.h"
#include "io/notes.h"
#include "io/picture/opencv_module.h"
#include "io/picture/outline.h"
#include "io/picture/picture.h"
#include "io/properties.h"
#include "io/sequence/slices.h"

namespace lamina::io::picture {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";
/// A chunk is its length, its type, its data and a checksum. The header is the first, with 13 bytes of data.
constexpr Index kChunkFrameBytes = 12;
constexpr Index kPngHeaderEnd = 33;
constexpr std::string_view kNotesKeyword{"Lamina\0", 7};
constexpr std::array<std::string_view, 3> kSpacingKeys = {"spacing_z", "spacing_y", "spacing_x"};

std::string pngChunk(std::string_view type, std::string_view data) {
  std::string chunk;
  appendNumber(chunk, static_cast<std::uint32_t>(data.size()), std::endian::big);
  chunk += concat(type, data);
  appendNumber(chunk, libdeflate_crc32(0, &chunk[4], chunk.size() - 4), std::endian::big);
  return chunk;
}

/// PNG's own field has only whole pixels to the metre, and no depth or time, so all is kept as text.
std::string pngNotes(const StackInfo& info, const std::string& recipe) {
  KeyValues notes = notesOn(info, recipe);
  const auto& [spacing, unit, frame_interval_s] = info.calibration;
  for (const int axis : {0, 1, 2}) {
    if (const std::optional<double> length = spacing[axis])
      notes.entries.emplace(kSpacingKeys[axis], formatNumber(*length));
  }
  if (unit) notes.entries["unit"] = nameOf(*unit);
  if (frame_interval_s) notes.entries["frame_interval_s"] = formatNumber(*frame_interval_s);
  return formatProperties(notes);
}

void applyPngNotes(std::string_view text, Outline& outline) {
  const KeyValues notes = parseProperties(text);
  Calibration& calibration = outline.info.calibration;
  for (const int axis : {0, 1, 2}) calibration.spacing[axis] = notes.number(kSpacingKeys[axis]);
  calibration.unit = parseUnit(notes.text("unit"));
  calibration.frame_interval_s = notes.number("frame_interval_s");
  applyNotes(notes, outline.info, outline.recipe);
}

void readPngChunk(std::string_view type, std::string data, bool indexed, Outline& outline) {
  if (type == "PLTE" && indexed) {
    std::vector<Rgb> palette;
    const auto level = [&](std::size_t i) { return static_cast<std::uint8_t>(data[i]); };
    for (std::size_t i = 0; i + 3 <= data.size(); i += 3)
      palette.push_back({level(i), level(i + 1), level(i + 2)});
    outline.info.channels = {paletteChannel(palette)};
  } else if (type == "tEXt" && data.starts_with(kNotesKeyword)) {
    applyPngNotes(data.substr(kNotesKeyword.size()), outline);
  } else if (type == "tEXt") {
    std::ranges::replace(data, '\0', '=');
    outline.metadata += data + '\n';
  }
}

/// Reads the chunks before the pixels, and returns where those begin. The rest is walked only if the file
/// does not end as it should, since some programs append to it.
Index readPngChunks(const File& file, bool indexed, Outline& outline) {
  const bool ends_well =
      file.readBlock(file.size() - kChunkFrameBytes, kChunkFrameBytes) == pngChunk("IEND", "");
  Index pixels = 0;
  for (Index at = kPngHeaderEnd; file.holds(at, kChunkFrameBytes);) {
    const Index length = file.readNumber<std::uint32_t>(at, std::endian::big);
    const std::string type = file.readBlock(at + 4, 4);
    if (!file.holds(at, length + kChunkFrameBytes)) break;
    if (type == "IDAT" && pixels == 0) pixels = at;
    if (pixels != 0 && (ends_well || type == "IEND")) return pixels;
    if (type == "acTL") outline.has_more_frames = true;
    if (type == "PLTE" || type == "tEXt")
      readPngChunk(type, file.readBlock(at + 8, length), indexed, outline);
    at += length + kChunkFrameBytes;
  }
  throw truncatedPicture(file);
}

void writePng(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed, const SaveOptions& options) {
  feed(0, 0, [&](Index, const PlaneView& plane) {
    std::string png = moduleFunctions<OpenCvModule>().encode_png(plane, options.compress);
    if (png.empty()) throw fileError(file.path(), "the slice is too large for PNG. Save it as .tif.");
    png.insert(kPngHeaderEnd, pngChunk("tEXt", concat(kNotesKeyword, pngNotes(info, options.recipe))));
    file.append(png);
  });
}

}  // namespace

std::optional<Outline> outlinePng(const File& file) {
  if (!file.head().starts_with(kPngSignature)) return std::nullopt;
  if (file.size() < kPngHeaderEnd) throw truncatedPicture(file);
  std::string header(file.head().substr(16, 13));
  const Index bits = static_cast<std::uint8_t>(header[8]);
  const auto colour_type = static_cast<std::uint8_t>(header[9]);
  constexpr std::array kSamplesOfColourType = {1, 0, 3, 1, 2, 0, 4};
  if (file.head().substr(8, kPngHeaderEnd - 8) != pngChunk("IHDR", header) ||
      colour_type >= kSamplesOfColourType.size() || bits > 16 ||
      !std::has_single_bit(static_cast<unsigned>(bits))) {
    throw file.damaged("its PNG header makes no sense");
  }
  const Shape shape{.c = kSamplesOfColourType[colour_type],
                    .y = loadNumber<std::uint32_t>(&header[4], std::endian::big),
                    .x = loadNumber<std::uint32_t>(header.data(), std::endian::big)};
  Outline outline{.format = "PNG",
                  .info = {.shape = shape, .type = bits == 16 ? SampleType::UInt16 : SampleType::UInt8},
                  .stretch = bits < 8 ? 255 / ((1 << bits) - 1) : 1};
  checkLimits(file.path(), shape, outline.info.type);
  if (shape.c >= 3) outline.info.channels = rgbChannels(shape.c);

  const bool indexed = colour_type == 3;
  const Index pixels = readPngChunks(file, indexed, outline);
  if (shape.voxels() * bits / 8 > (file.size() - pixels) * kBestDeflateRatio) {
    throw file.damaged("it claims more pixels than it can hold");
  }
  // OpenCV gets the pixels alone, and an index as a grey value.
  if (indexed) header[9] = 0;
  outline.prepare = [pixels, start = concat(kPngSignature, pngChunk("IHDR", header))](std::string& bytes) {
    bytes.replace(0, pixels, start);
  };
  return outline;
}

void savePng(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
             const SaveOptions& options) {
  if (info.type != SampleType::UInt8 && info.type != SampleType::UInt16) {
    throw fileError(path, "PNG holds uint8 and uint16, not ", nameOf(info.type),
                    ". Save it as .tif, or convert it first.");
  }
  if (info.shape.planes() > 1 && !sequence::numbersSlices(path)) {
    throw fileError(path, "a PNG file holds one plane, not ", info.shape.planes(),
                    ". Name it like slice_%04d.png, or save it as .tif.");
  }
  sequence::saveFileOrSlices(path, info, feed, options, writePng);
}

}  // namespace lamina::io::picture
