#pragma once

#include "regions/region.h"

// What the mouse and the keys can do to a region.
namespace lamina::regions {

/// A place by which a region's shape is changed.
struct Handle {
  Point point{};
  std::size_t path = 0;
  /// The point of that path. A rectangle or an ellipse has eight, clockwise from the top left.
  std::size_t index = 0;
};

/// An outline of very many points has handles on only some.
std::vector<Handle> handlesOf(const Region& region);
/// The points between this handle and the next ones follow smoothly. With `regular`, a corner keeps a box
/// square, and the end of a straight line keeps it at a multiple of 45 degrees.
Region withHandleAt(Region region, const Handle& handle, Point to, bool regular);
Region movedBy(Region region, const Point& shift);
/// Moved and stretched to these bounds. An axis along which it has no size keeps none.
Region fittedTo(Region region, const Point& low, const Point& size);
/// With one more point, on the nearest edge if it has edges. Not for a rectangle or an ellipse.
Region withPoint(Region region, const Point& point);
/// Unchanged if it cannot do without.
Region withoutPoint(Region region, const Handle& handle);

}  // namespace lamina::regions
