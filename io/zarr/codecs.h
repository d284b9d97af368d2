#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/sample_type.h"
#include "io/arrays/piece_cache.h"

namespace lamina::io::zarr {

enum class Codec : std::uint8_t { Blosc, Zstd, Gzip, Zlib, Bzip2, Lz4, Crc32c };

std::optional<Codec> parseCodec(std::string_view name);

/// More than any of the codecs makes of that many bytes.
constexpr Index encodedBound(Index bytes) {
  return bytes + bytes / 4 + 4096;
}

/// Undoes `codecs`, which are in the order of writing. Null unless that gives exactly `bytes`.
Piece decodeChunk(const std::vector<Codec>& codecs, Piece stored, Index stored_bytes, Index bytes);

/// Blosc, with the settings of kBloscSettings.
std::vector<std::byte> encodeChunk(std::span<const std::byte> samples, SampleType type);
inline constexpr std::string_view kBloscSettings =
    R"({"id": "blosc", "cname": "zstd", "clevel": 1, "shuffle": 1, "blocksize": 0})";

}  // namespace lamina::io::zarr
