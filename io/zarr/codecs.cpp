#include "io/zarr/codecs.h"

#include <blosc.h>
#include <bzlib.h>
#include <lz4.h>

#include "io/byte_order.h"
#include "io/decompress.h"

namespace lamina::io::zarr {
namespace {

constexpr Index kUndecodable = -1;

std::uint32_t crc32cOf(std::span<const std::byte> bytes) {
  static constexpr std::array<std::uint32_t, 256> kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
      table[i] = i;
      for (int bit = 0; bit < 8; ++bit) table[i] = (table[i] >> 1) ^ ((table[i] & 1) * 0x82F63B78U);
    }
    return table;
  }();
  std::uint32_t sum = ~0U;
  for (const std::byte value : bytes)
    sum = (sum >> 8) ^ kTable[(sum ^ static_cast<std::uint32_t>(value)) & 0xFF];
  return ~sum;
}

/// Returns how many bytes it gave, or less than 0.
Index decompressChunk(Codec codec, std::span<std::byte> from, std::span<std::byte> to) {
  if (codec == Codec::Gzip) return decompressGzip(from, to).value_or(kUndecodable);
  if (codec == Codec::Zlib) return decompressZlib(from, to).value_or(kUndecodable);
  if (codec == Codec::Zstd) return decompressZstd(from, to).value_or(kUndecodable);

  // The other libraries count in int.
  constexpr std::size_t kMostBytes = std::numeric_limits<int>::max();
  if (from.size() < 4 || from.size() > kMostBytes) return kUndecodable;
  char* const in = reinterpret_cast<char*>(from.data());
  char* const out = reinterpret_cast<char*>(to.data());
  unsigned room = std::min(to.size(), kMostBytes);
  if (codec == Codec::Bzip2) {
    return BZ2_bzBuffToBuffDecompress(out, &room, in, from.size(), 0, 0) == BZ_OK ? Index{room}
                                                                                  : kUndecodable;
  }
  if (codec == Codec::Lz4) {
    return LZ4_decompress_safe(in + 4, out, static_cast<int>(from.size() - 4), static_cast<int>(room));
  }
  if (std::size_t claimed = 0; blosc_cbuffer_validate(in, from.size(), &claimed) != 0) return kUndecodable;
  return blosc_decompress_ctx(in, out, room, 1);
}

}  // namespace

std::optional<Codec> parseCodec(std::string_view name) {
  constexpr std::array<std::string_view, 7> kNames = {"blosc", "zstd", "gzip",  "zlib",
                                                      "bz2",   "lz4",  "crc32c"};
  if (constexpr std::string_view kPrefix = "numcodecs."; name.starts_with(kPrefix))
    name.remove_prefix(kPrefix.size());
  const auto* const found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<Codec>(found - kNames.begin()));
}

Piece decodeChunk(const std::vector<Codec>& codecs, Piece stored, Index stored_bytes, Index bytes) {
  for (auto codec = codecs.rbegin(); codec != codecs.rend() && stored_bytes >= 0; ++codec) {
    if (*codec == Codec::Crc32c) {
      stored_bytes -= 4;
      if (stored_bytes < 0 ||
          crc32cOf(std::span(stored.get(), stored_bytes)) !=
              loadNumber<std::uint32_t>(stored.get() + stored_bytes, std::endian::little)) {
        return nullptr;
      }
    } else {
      const Index room = codec + 1 == codecs.rend() ? bytes : encodedBound(bytes);
      Piece decoded = newPiece(room);
      stored_bytes =
          decompressChunk(*codec, std::span(stored.get(), stored_bytes), std::span(decoded.get(), room));
      stored = std::move(decoded);
    }
  }
  return stored_bytes == bytes ? stored : nullptr;
}

std::vector<std::byte> encodeChunk(std::span<const std::byte> samples, SampleType type) {
  std::vector<std::byte> packed(samples.size() + BLOSC_MAX_OVERHEAD);
  const int bytes = blosc_compress_ctx(1, BLOSC_SHUFFLE, sampleBytes(type), samples.size(), samples.data(),
                                       packed.data(), packed.size(), "zstd", 0, 1);
  if (bytes <= 0) throw std::bad_alloc();
  packed.resize(bytes);
  return packed;
}

}  // namespace lamina::io::zarr
