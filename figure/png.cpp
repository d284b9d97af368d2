#include "figure/png.h"

#include <libdeflate.h>

#include <memory>

#include "io/byte_order.h"

namespace lamina::figure {
namespace {

void appendChunk(std::string& png, std::string_view type, std::string_view data) {
  io::appendNumber(png, static_cast<std::uint32_t>(data.size()), std::endian::big);
  const std::size_t start = png.size();
  png.append(type).append(data);
  io::appendNumber(png, libdeflate_crc32(0, &png[start], png.size() - start), std::endian::big);
}

/// Each row as its difference from the one above, which is nothing where voxels are several pixels high.
std::string filteredRows(const Raster& raster) {
  constexpr char kFilterUp = 2;
  std::string rows(raster.pixels.size() * 3 + raster.height, kFilterUp);
  char* next = rows.data();
  for (int y = 0; y < raster.height; ++y) {
    ++next;
    for (int x = 0; x < raster.width; ++x) {
      const std::uint32_t above = y > 0 ? raster.at(x, y - 1) : 0;
      for (const int shift : {16, 8, 0})
        *next++ = static_cast<char>((raster.at(x, y) >> shift) - (above >> shift));
    }
  }
  return rows;
}

std::string deflated(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(5), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(
      libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace

std::string encodePng(const Raster& raster) {
  std::string header;
  for (const int side : {raster.width, raster.height})
    io::appendNumber(header, static_cast<std::uint32_t>(side), std::endian::big);
  // 8 bits, RGB, and the usual compression, filters and order.
  header.append({8, 2, 0, 0, 0});
  std::string png = "\x89PNG\r\n\x1A\n";
  appendChunk(png, "IHDR", header);
  appendChunk(png, "IDAT", deflated(filteredRows(raster)));
  appendChunk(png, "IEND", "");
  return png;
}

}  // namespace lamina::figure
