#include "io/colours.h"
#include "io/limits.h"
#include "io/picture/outline.h"

namespace lamina::io::picture {

std::optional<Outline> outlineBmp(const File& file) {
  constexpr Index kFileHeaderBytes = 14;
  const auto word = [&](Index at) -> Index { return file.readNumber<std::int32_t>(at, std::endian::little); };
  if (!file.head().starts_with("BM") || file.size() < 18) return std::nullopt;
  const Index header_bytes = word(kFileHeaderBytes);
  if (header_bytes < 40 || header_bytes > 124) return std::nullopt;

  const Index bits = file.readNumber<std::uint16_t>(28, std::endian::little);
  const Shape shape{.c = bits <= 8 ? 1 : 3, .y = std::abs(word(22)), .x = word(18)};
  checkLimits(file.path(), shape, SampleType::UInt8);
  if (bits < 1 || bits > 32) throw file.damaged("it claims pixels of ", bits, " bits");
  const bool run_lengths = word(30) == 1 || word(30) == 2;
  const Index pixel_bytes =
      run_lengths ? std::max(word(34), shape.voxels() / 128) : shape.y * roundUp(shape.x * bits, 32) / 8;
  if (!file.holds(word(10), pixel_bytes)) throw truncatedPicture(file);

  Outline outline{.format = "BMP", .info = {.shape = shape}};
  if (bits > 8) {
    outline.info.channels = rgbChannels(3);
    return outline;
  }
  const Index palette_offset = kFileHeaderBytes + header_bytes;
  const Index count = word(46) > 0 ? std::min<Index>(word(46), 256) : Index{1} << bits;
  const std::string stored = file.readBlock(palette_offset, 4 * count);
  const auto level = [&](Index i) { return static_cast<std::uint8_t>(stored[i]); };
  std::vector<Rgb> palette;
  for (Index i = 0; i < count; ++i) palette.push_back({level(4 * i + 2), level(4 * i + 1), level(4 * i)});
  outline.info.channels = {paletteChannel(palette)};
  // With each index as its own grey, OpenCV gives the indices.
  outline.prepare = [palette_offset, count](std::string& bytes) {
    for (Index i = 0; i < count; ++i) std::fill_n(&bytes[palette_offset + 4 * i], 3, static_cast<char>(i));
  };
  return outline;
}

}  // namespace lamina::io::picture
