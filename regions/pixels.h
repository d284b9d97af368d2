#pragma once

#include "regions/region.h"

namespace lamina::regions {

/// Of a region that is not a line or points.
SliceArea areaOf(const Region& area);
/// The pixels of a slice that pixelsWithin gives for such a region.
std::vector<PixelRun> pixelsOf(const Region& area, const Shape& shape);

/// The rows and columns of a stack that a region touches. They may be none.
Box boxAround(const Region& region, const Shape& shape);

/// Where a line is read.
struct Station {
  Point point{};
  /// One pixel along the line's width.
  Point across{};
  /// From the start, in the units of `pixel`.
  double distance = 0;
};

/// Both ends of a line and places between them, evenly spaced and as nearly a pixel apart as that allows.
std::vector<Station> stationsOf(const Region& line, const Point& pixel);

}  // namespace lamina::regions
