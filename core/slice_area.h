#pragma once

#include <vector>

#include "core/box.h"

namespace lamina {

/// A place in a slice, from its top left corner: the first pixel covers 0 to 1, and its middle is at 0.5.
struct SlicePoint {
  double y = 0;
  double x = 0;

  bool operator==(const SlicePoint&) const = default;
};

using SlicePath = std::vector<SlicePoint>;

/// No coordinate is further from 0. Up to here, a float holds every whole number.
inline constexpr double kFurthestInSlice = 1 << 24;

struct SliceArea {
  enum class Form : std::uint8_t { Rectangle, Ellipse, Polygon };

  Form form = Form::Rectangle;
  /// A rectangle or an ellipse has one path of two opposite corners: see pixelsBetween. Where the paths of a
  /// polygon overlap they make a hole.
  std::vector<SlicePath> paths{};
};

/// The rows or columns between two corners, which count as the nearest whole numbers. There is at least one.
Range pixelsBetween(double one, double other);

/// Neighbouring pixels of a row.
struct PixelRun {
  Index y = 0;
  Range x{};
};

/// The pixels of `box` whose middles are within an area, row by row. As in ImageJ, a middle that is exactly
/// on a polygon's edge belongs to what is left of it, or above.
std::vector<PixelRun> pixelsWithin(const SliceArea& area, const Box& box);

}  // namespace lamina
