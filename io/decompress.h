#pragma once

#include <optional>
#include <span>

#include "core/box.h"

// Blocks that are decoded in one go. Each function returns how many bytes it wrote, and nothing if the data
// is damaged or does not fit.
namespace lamina::io {

/// No byte of a deflate stream stands for more than this many.
inline constexpr Index kBestDeflateRatio = 1032;

std::optional<Index> decompressGzip(std::span<const std::byte> data, std::span<std::byte> into);
std::optional<Index> decompressZlib(std::span<const std::byte> data, std::span<std::byte> into);
std::optional<Index> decompressZstd(std::span<const std::byte> data, std::span<std::byte> into);

/// How many decoded blocks of that size a file keeps, for their other channels and for the next box.
constexpr Index blocksToKeep(Index bytes) {
  return std::clamp<Index>((Index{1} << 26) / std::max<Index>(bytes, 1), 1, 64);
}

}  // namespace lamina::io
