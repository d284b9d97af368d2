#pragma once

#include <string>

#include "figure/raster.h"

namespace lamina::figure {

/// The bytes of a PNG file with 8 bits each of red, green and blue. `raster` is opaque.
std::string encodePng(const Raster& raster);

}  // namespace lamina::figure
