#pragma once

#include "figure/legend.h"
#include "figure/raster.h"

namespace lamina::figure {

/// A small picture, and where its top left corner goes.
struct Sticker {
  int x = 0;
  int y = 0;
  Raster raster{};
};

/// Draws a legend for the corners of `area`, with letters of `text_size` pixels.
std::vector<Sticker> drawLegend(const Legend& legend, const Area& area, int text_size);

}  // namespace lamina::figure
