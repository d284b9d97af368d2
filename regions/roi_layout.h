#pragma once

#include "regions/region.h"

// ImageJ's .roi format, whose numbers are big-endian.
namespace lamina::regions::roi {

inline constexpr std::string_view kMagic = "Iout";

/// Where the fields are, in bytes.
enum Field : std::uint8_t {
  kVersion = 4,
  kType = 6,
  kTop = 8,
  kLeft = 10,
  kBottom = 12,
  kRight = 14,
  kCount = 16,
  kLongCount = 18,
  /// Four floats: a line's x1, y1, x2 and y2, or a box's x, y, width and height.
  kFloats = 18,
  kStrokeWidth = 34,
  kShapeFloats = 36,
  kStrokeColour = 40,
  kOptions = 50,
  kCornerDiameter = 54,
  /// The number of its plane, from 1.
  kPlane = 56,
  kSecondHeader = 60,
  kHeaderBytes = 64,

  // From the start of the second header.
  kChannel = 4,
  kSlice = 8,
  kFrame = 12,
  kNameOffset = 16,
  kNameLength = 20,
  kFloatStrokeWidth = 36,
  kCounters = 48
};

enum class Type : std::uint8_t {
  Polygon,
  Rectangle,
  Oval,
  Line,
  FreeLine,
  Polyline,
  None,
  Freehand,
  Traced,
  Angle,
  Point
};

/// The verbs of a composite shape. Each is a float, followed by the x and y of its points.
enum class Verb : std::uint8_t { Move, Line, Quadratic, Cubic, Close };

inline constexpr int kSplineOption = 1;
inline constexpr int kSubPixelOption = 128;

/// What to add to ImageJ's coordinates. Those of lines and points have a pixel's middle at its whole number.
inline double shiftOf(const Region& region) {
  return region.isArea() ? 0 : 0.5;
}

/// `shape` is that of the stack that the regions are for, which tells what the number of a plane means.
/// Points on several planes give a region for each. Throws Error, with the cause alone.
Regions decode(std::string_view bytes, const Shape& shape);
std::string encode(const Region& region, const Shape& shape);

}  // namespace lamina::regions::roi
