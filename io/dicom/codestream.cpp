#include "io/dicom/codestream.h"

namespace lamina::io::dicom {
namespace {

template <class T>
Index bigEndianAt(std::string_view bytes, std::size_t offset) {
  return loadNumber<T>(&bytes[offset], std::endian::big);
}

std::optional<Codestream> describeJpeg(std::string_view bytes, Compression compression) {
  if (!bytes.starts_with("\xFF\xD8")) return std::nullopt;
  for (std::size_t at = 2; at + 10 <= bytes.size() && bytes[at] == '\xFF';) {
    const Index marker = bigEndianAt<std::uint8_t>(bytes, at + 1);
    if (compression == Compression::JpegLs ? marker == 0xF7 : marker >= 0xC0 && marker <= 0xC3) {
      return Codestream{bigEndianAt<std::uint16_t>(bytes, at + 5), bigEndianAt<std::uint16_t>(bytes, at + 7),
                        bigEndianAt<std::uint8_t>(bytes, at + 9), bytes[at + 4]};
    }
    at += marker == 0xFF ? 1 : 2 + bigEndianAt<std::uint16_t>(bytes, at + 2);
  }
  return std::nullopt;
}

std::optional<Codestream> describeJpeg2000(std::string_view bytes) {
  // The codestream may be wrapped in the boxes of a .jp2 file.
  bytes.remove_prefix(std::min(bytes.find("\xFF\x4F\xFF\x51"), bytes.size()));
  constexpr std::size_t kComponentsOffset = 42;
  if (bytes.size() < kComponentsOffset + 12) return std::nullopt;
  const auto word = [&](std::size_t offset) { return bigEndianAt<std::uint32_t>(bytes, offset); };
  const Index depth = bigEndianAt<std::uint8_t>(bytes, kComponentsOffset);
  const Codestream codestream{word(12) - word(20), word(8) - word(16), bigEndianAt<std::uint16_t>(bytes, 40),
                              static_cast<int>(depth % 128 + 1), depth >= 128};
  // All components must have one depth, and a sample for each pixel.
  for (Index i = 0; i < std::min<Index>(codestream.samples, 4); ++i) {
    if (bytes.substr(kComponentsOffset + 3 * i, 3) != concat(bytes[kComponentsOffset], "\1\1"))
      return std::nullopt;
  }
  return codestream;
}

}  // namespace

std::optional<Codestream> describeCodestream(std::string_view bytes, Compression compression) {
  // Decoders make up what a stream that ends too soon lacks.
  constexpr std::size_t kMostPadding = 64;
  if (bytes.find("\xFF\xD9", bytes.size() - std::min(bytes.size(), kMostPadding)) == std::string_view::npos) {
    return std::nullopt;
  }
  return compression == Compression::Jpeg2000 ? describeJpeg2000(bytes) : describeJpeg(bytes, compression);
}

}  // namespace lamina::io::dicom
