#pragma once

#include "regions/region.h"

namespace lamina::regions {

struct Bounds {
  Point low{};
  Point high{};
};

/// Those of a rectangle or an ellipse are whole numbers, and at least a pixel apart.
Bounds boundsOf(const Region& region);
/// What to draw. An area's paths are closed by an edge from their last point to their first.
std::vector<Path> outlinesOf(const Region& region);
/// Of a line, or around an area, where `pixel` is the size of one. NaN for points.
double lengthOf(const Region& region, const Point& pixel = {1, 1});

double distanceBetween(const Point& one, const Point& other);
/// `share` of the way from one to the other.
Point between(const Point& from, const Point& to, double share);

/// The part of an outline that is nearest to some point.
struct Nearest {
  double distance = 0;
  /// The edge that begins at this point of this path of outlinesOf().
  std::size_t path = 0;
  std::size_t index = 0;
};

Nearest nearestTo(const Region& region, const Point& point);
/// Whether it is an area, with the point inside.
bool surrounds(const Region& region, const Point& point);

}  // namespace lamina::regions
