#pragma once

#include <cstdint>
#include <vector>

#include "core/stack_info.h"

namespace lamina::figure {

/// A rectangle of pixels.
struct Area {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Area&) const = default;
};

/// A picture on the host, top row first. A pixel is 0xAARRGGBB, with its colour multiplied by its opacity.
struct Raster {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels{};

  /// Transparent.
  static Raster blank(int width, int height) {
    return {width, height, std::vector<std::uint32_t>(static_cast<std::size_t>(width) * height)};
  }

  std::uint32_t& at(Index x, Index y) { return pixels[y * width + x]; }
  const std::uint32_t& at(Index x, Index y) const { return pixels[y * width + x]; }

  /// These two leave out what falls outside.
  void fill(const Area& area, Rgb colour);
  void paste(const Raster& over, int x, int y);
};

/// `raster` on a dark rim, by which it can be read on any ground. It is `radius` larger on every side.
Raster withHalo(const Raster& raster, int radius);
/// `raster` on a dark plate with round corners, which is so much larger on each side.
Raster onPlate(const Raster& raster, int beside, int above);

}  // namespace lamina::figure
