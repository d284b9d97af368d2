#pragma once

#include "regions/region.h"

// Smooth curves as paths of short edges.
namespace lamina::regions {

/// Adds the cubic Bézier curve from the path's last point to `end`, to within a hundredth of a pixel.
void addBezier(Path& path, const Point& first, const Point& second, const Point& end);

/// `diameter` is that of the corners' circles.
Path roundedRectangle(const Point& low, const Point& high, double diameter);

/// What ImageJ's Fit Spline makes of `knots`: a cubic spline that advances by the root of each edge's length.
Path splineThrough(const Path& knots, bool closed);

}  // namespace lamina::regions
