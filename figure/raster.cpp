#include "figure/raster.h"

#include <cmath>

#include "ops/shade.h"

namespace lamina::figure {

void Raster::fill(const Area& area, Rgb colour) {
  const Range rows = Range{area.y, area.y + area.height}.within({0, height});
  const Range columns = Range{area.x, area.x + area.width}.within({0, width});
  if (columns.empty()) return;
  for (Index y = rows.begin; y < rows.end; ++y)
    std::fill_n(&at(columns.begin, y), columns.size(), packPixel(colour));
}

void Raster::paste(const Raster& over, int x, int y) {
  const Range rows = Range{y, y + over.height}.within({0, height});
  const Range columns = Range{x, x + over.width}.within({0, width});
  for (Index row = rows.begin; row < rows.end; ++row) {
    for (Index column = columns.begin; column < columns.end; ++column) {
      const std::uint32_t pixel = over.at(column - x, row - y);
      at(column, row) = addPixels(mixPixels(at(column, row), 0, pixel >> 24), pixel);
    }
  }
}

Raster withHalo(const Raster& raster, int radius) {
  constexpr double kOpacity = 0.8;
  Raster halo = Raster::blank(raster.width + 2 * radius, raster.height + 2 * radius);
  const auto opacity_at = [&](int x, int y) {
    return x < 0 || y < 0 || x >= raster.width || y >= raster.height ? 0 : raster.at(x, y) >> 24;
  };
  for (int y = 0; y < raster.height; ++y) {
    for (int x = 0; x < raster.width; ++x) {
      // Only the edge of the ink adds to the rim.
      const std::uint32_t around =
          opacity_at(x - 1, y) & opacity_at(x + 1, y) & opacity_at(x, y - 1) & opacity_at(x, y + 1);
      if (opacity_at(x, y) == 0 || around == 255) continue;
      for (int down = -radius; down <= radius; ++down) {
        for (int right = -radius; right <= radius; ++right) {
          const double cover = std::clamp(radius + 1 - std::sqrt(down * down + right * right), 0.0, 1.0);
          std::uint32_t& pixel = halo.at(x + radius + right, y + radius + down);
          pixel = std::max(pixel, static_cast<std::uint32_t>(opacity_at(x, y) * cover * kOpacity) << 24);
        }
      }
    }
  }
  halo.paste(raster, radius, radius);
  return halo;
}

Raster onPlate(const Raster& raster, int beside, int above) {
  constexpr double kOpacity = 0.85;
  Raster plate = Raster::blank(raster.width + 2 * beside, raster.height + 2 * above);
  const double radius = std::min(beside, plate.height / 2);
  const auto beyond = [&](int at, int length) {
    return std::max(0.0, std::abs(at + 0.5 - length / 2.0) - (length / 2.0 - radius));
  };
  for (int y = 0; y < plate.height; ++y) {
    for (int x = 0; x < plate.width; ++x) {
      const double cover = radius + 0.5 - std::hypot(beyond(x, plate.width), beyond(y, plate.height));
      plate.at(x, y) = static_cast<std::uint32_t>(255 * kOpacity * std::clamp(cover, 0.0, 1.0)) << 24;
    }
  }
  plate.paste(raster, beside, above);
  return plate;
}

}  // namespace lamina::figure
