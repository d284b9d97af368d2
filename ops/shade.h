#pragma once

#include <cmath>

#include "core/host_device.h"
#include "ops/presenter.h"

// The per-pixel maths of drawing a scene, which both back ends use so that their pictures agree.
namespace lamina {

/// The voxel under the centre of a pixel, along one axis. `start` is Viewport::left or top.
LAMINA_HD Index voxelUnder(int pixel, double start, double zoom) {
  return static_cast<Index>(std::floor(start + (pixel + 0.5) / zoom));
}

/// Maps a value to an entry of a colour map.
struct Contrast {
  double low = 0;
  double scale = 1;
  float gamma = 1;

  static Contrast of(const Shading& shading) {
    const auto [low, high] = shading.range;
    // Halving first keeps the widest range of doubles finite. An empty range is a step at its value.
    return {low, high > low ? 0.5 / (high / 2 - low / 2) : HUGE_VAL, static_cast<float>(shading.gamma)};
  }

  /// NaN takes the first colour.
  LAMINA_HD int entryFor(double value) const {
    const auto fraction = static_cast<float>((value - low) * scale);
    if (!(fraction > 0)) return 0;
    if (fraction >= 1) return 255;
    return static_cast<int>(std::rint(255 * (gamma == 1 ? fraction : std::pow(fraction, gamma))));
  }
};

LAMINA_HD std::uint32_t packPixel(Rgb colour) {
  return 0xFF000000U | std::uint32_t{colour.red} << 16 | std::uint32_t{colour.green} << 8 | colour.blue;
}

/// The sum of two pixels, with each byte held at 255.
LAMINA_HD std::uint32_t addPixels(std::uint32_t first, std::uint32_t second) {
  const std::uint32_t low_bits = (first & 0x7F7F7F7FU) + (second & 0x7F7F7F7FU);
  const std::uint32_t carries = ((first & second) | ((first | second) & low_bits)) & 0x80808080U;
  return (low_bits ^ ((first ^ second) & 0x80808080U)) | (carries >> 7) * 0xFFU;
}

}  // namespace lamina
