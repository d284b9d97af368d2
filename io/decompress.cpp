#include "io/decompress.h"

#include <libdeflate.h>
#include <zstd.h>

#include <memory>

namespace lamina::io {
namespace {

std::optional<Index> inflateWith(decltype(&libdeflate_zlib_decompress) inflate,
                                 std::span<const std::byte> data, std::span<std::byte> into) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::size_t bytes = 0;
  const libdeflate_result result =
      inflate(inflater.get(), data.data(), data.size(), into.data(), into.size(), &bytes);
  return result == LIBDEFLATE_SUCCESS ? std::optional<Index>(bytes) : std::nullopt;
}

}  // namespace

std::optional<Index> decompressGzip(std::span<const std::byte> data, std::span<std::byte> into) {
  return inflateWith(libdeflate_gzip_decompress, data, into);
}

std::optional<Index> decompressZlib(std::span<const std::byte> data, std::span<std::byte> into) {
  return inflateWith(libdeflate_zlib_decompress, data, into);
}

std::optional<Index> decompressZstd(std::span<const std::byte> data, std::span<std::byte> into) {
  const std::size_t bytes = ZSTD_decompress(into.data(), into.size(), data.data(), data.size());
  return ZSTD_isError(bytes) == 0 ? std::optional<Index>(bytes) : std::nullopt;
}

}  // namespace lamina::io
