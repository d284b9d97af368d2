#pragma once

#include "ops/presenter.h"

namespace lamina::views {

/// Wherever an axis is marked.
inline constexpr Zyx<Rgb> kAxisColours{{0x5C, 0xA8, 0xFF}, {0x62, 0xD2, 0x7A}, {0xFF, 0x6E, 0x66}};

/// The edges of the rays' clipping box, and in the bottom left corner the directions of x, y and z with their
/// letters. `line_width` is in pixels, and all else grows with it.
std::vector<Stroke> axesOf(const Rays& rays, const Viewport& viewport, double line_width);

}  // namespace lamina::views
