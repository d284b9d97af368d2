#include "io/colours.h"
#include "io/picture/outline.h"

namespace lamina::io::picture {
namespace {

constexpr std::uint8_t kStartOfScan = 0xDA;
constexpr std::uint8_t kComment = 0xFE;
constexpr std::string_view kEndOfImage = "\xFF\xD9";

bool startsFrame(std::uint8_t marker) {
  return marker >= 0xC0 && marker <= 0xCF && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

StackInfo readFrame(const File& file, std::uint8_t marker, Index offset) {
  const std::string frame = file.readBlock(offset, 6);
  const Index samples = static_cast<std::uint8_t>(frame[5]);
  if (frame[0] != 8 || (marker & 7) > 2 || (samples != 1 && samples != 3)) {
    throw file.error("is a lossless, 12-bit or CMYK JPEG, which Lamina does not read. Convert it to TIFF.");
  }
  return {.shape = {.c = samples,
                    .y = loadNumber<std::uint16_t>(&frame[1], std::endian::big),
                    .x = loadNumber<std::uint16_t>(&frame[3], std::endian::big)},
          .channels = samples == 3 ? rgbChannels(3) : std::vector<Channel>()};
}

/// Cameras append to the picture, so its end need not be the file's.
bool hasEndMarker(const File& file, Index scan) {
  if (file.readBlock(file.size() - 2, 2) == kEndOfImage) return true;
  constexpr Index kStep = 1 << 20;
  for (Index at = scan; at < file.size(); at += kStep) {
    if (file.readBlock(at, std::min(kStep + 1, file.size() - at)).find(kEndOfImage) != std::string::npos)
      return true;
  }
  return false;
}

}  // namespace

std::optional<Outline> outlineJpeg(const File& file) {
  if (!file.head().starts_with("\xFF\xD8\xFF")) return std::nullopt;
  Outline outline{.format = "JPEG", .info = {.shape = {.y = 0, .x = 0}}};
  for (Index at = 2; file.holds(at, 4);) {
    const std::string start = file.readBlock(at, 4);
    const auto marker = static_cast<std::uint8_t>(start[1]);
    const Index length = loadNumber<std::uint16_t>(&start[2], std::endian::big);
    if (start[0] != '\xFF' || marker == 0xFF) {
      ++at;
    } else if (marker == kStartOfScan) {
      if (!hasEndMarker(file, at)) break;
      // Each block of 8 by 8 pixels takes a bit at least.
      if (outline.info.shape.y * outline.info.shape.x / 512 > file.size())
        throw file.damaged("it claims more pixels than it can hold");
      return outline;
    } else {
      if (startsFrame(marker)) outline.info = readFrame(file, marker, at + 4);
      if (marker == kComment) outline.metadata += file.readBlock(at + 4, length - 2) + '\n';
      at += 2 + length;
    }
  }
  throw truncatedPicture(file);
}

}  // namespace lamina::io::picture
