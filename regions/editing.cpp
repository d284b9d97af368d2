#include "regions/editing.h"

#include <cmath>
#include <numbers>

#include "regions/geometry.h"

namespace lamina::regions {
namespace {

/// Where a box's handles are, in shares of its sides.
constexpr std::array<Point, 8> kBoxHandles = {
    {{0, 0}, {0, 0.5}, {0, 1}, {0.5, 1}, {1, 1}, {1, 0.5}, {1, 0}, {0.5, 0}}};

/// How many points it is from one handle to the next.
Index handleStride(const Region& region, const Path& path) {
  const bool few = region.kind == Kind::Points || (region.kind != Kind::Freehand && path.size() <= 64);
  return few ? 1 : divideUp(std::ssize(path), 16);
}

Region withSideAt(Region region, const Point& share, Point to, bool square) {
  const auto [low, high] = boundsOf(region);
  const Point fixed{share.y == 0 ? high.y : low.y, share.x == 0 ? high.x : low.x};
  if (share.y == 0.5) to.y = high.y;
  if (share.x == 0.5) to.x = high.x;
  if (square && share.y != 0.5 && share.x != 0.5) {
    const double side = std::max(std::abs(to.y - fixed.y), std::abs(to.x - fixed.x));
    to = {fixed.y + std::copysign(side, to.y - fixed.y), fixed.x + std::copysign(side, to.x - fixed.x)};
  }
  region.paths = {Path{fixed, to}};
  const Bounds whole = boundsOf(region);
  region.paths = {Path{whole.low, whole.high}};
  return region;
}

Point atEighthOfTurn(const Point& from, const Point& to) {
  const double down = std::abs(to.y - from.y);
  const double across = std::abs(to.x - from.x);
  const double slope = std::tan(std::numbers::pi / 8);
  if (down <= slope * across) return {from.y, to.x};
  if (across <= slope * down) return {to.y, from.x};
  const double side = std::max(down, across);
  return {from.y + std::copysign(side, to.y - from.y), from.x + std::copysign(side, to.x - from.x)};
}

}  // namespace

std::vector<Handle> handlesOf(const Region& region) {
  std::vector<Handle> handles;
  if (region.isBoxed()) {
    const auto [low, high] = boundsOf(region);
    for (const Point& share : kBoxHandles)
      handles.push_back(
          {{std::lerp(low.y, high.y, share.y), std::lerp(low.x, high.x, share.x)}, 0, handles.size()});
    return handles;
  }
  for (std::size_t path = 0; path < region.paths.size(); ++path) {
    const Path& points = region.paths[path];
    const Index stride = handleStride(region, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const bool is_end = region.kind == Kind::Line && i + 1 == points.size();
      if (i % stride == 0 || is_end) handles.push_back({points[i], path, i});
    }
  }
  return handles;
}

Region withHandleAt(Region region, const Handle& handle, Point to, bool regular) {
  if (region.isBoxed()) return withSideAt(std::move(region), kBoxHandles.at(handle.index), to, regular);
  Path& points = region.paths.at(handle.path);
  if (regular && region.kind == Kind::Line && points.size() == 2)
    to = atEighthOfTurn(points[1 - handle.index], to);
  const Point from = points.at(handle.index);
  const Index count = std::ssize(points);
  const Index stride = handleStride(region, points);
  for (Index away = 1 - stride; away < stride; ++away) {
    const Index index = static_cast<Index>(handle.index) + away;
    if (!region.isArea() && !Range{0, count}.contains(index)) continue;
    const double pull = (1 + std::cos(std::numbers::pi * away / stride)) / 2;
    Point& point = points[(index + count) % count];
    point = {point.y + pull * (to.y - from.y), point.x + pull * (to.x - from.x)};
  }
  return region;
}

Region movedBy(Region region, const Point& shift) {
  for (Path& path : region.paths) {
    for (Point& point : path) point = {point.y + shift.y, point.x + shift.x};
  }
  return region;
}

Region fittedTo(Region region, const Point& low, const Point& size) {
  const Bounds old = boundsOf(region);
  if (region.isBoxed()) region.paths = {Path{old.low, old.high}};
  for (const auto axis : {&Point::y, &Point::x}) {
    const double side = old.high.*axis - old.low.*axis;
    for (Path& path : region.paths) {
      for (Point& point : path)
        point.*axis = low.*axis + (side > 0 ? (point.*axis - old.low.*axis) * size.*axis / side : 0);
    }
  }
  return region;
}

Region withPoint(Region region, const Point& point) {
  const Nearest edge = nearestTo(region, point);
  Path& points = region.paths[edge.path];
  points.insert(region.kind == Kind::Points ? points.end() : points.begin() + edge.index + 1, point);
  return region;
}

Region withoutPoint(Region region, const Handle& handle) {
  Path& points = region.paths.at(handle.path);
  const std::size_t fewest = region.isArea() ? 3 : region.kind == Kind::Line ? 2 : 1;
  if (points.size() > fewest) points.erase(points.begin() + handle.index);
  return region;
}

}  // namespace lamina::regions
