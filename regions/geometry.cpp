#include "regions/geometry.h"

#include <cmath>
#include <functional>
#include <numbers>

namespace lamina::regions {
namespace {

using EdgeVisitor =
    std::function<void(const Point& from, const Point& to, std::size_t path, std::size_t index)>;

/// Each of a region's points is an edge of no length.
void forEachEdge(const Region& region, const EdgeVisitor& visit) {
  const std::vector<Path> outlines = outlinesOf(region);
  for (std::size_t path = 0; path < outlines.size(); ++path) {
    const Path& points = outlines[path];
    for (std::size_t i = 0; i < points.size() - (region.kind == Kind::Line ? 1 : 0); ++i)
      visit(points[i], points[region.kind == Kind::Points ? i : (i + 1) % points.size()], path, i);
  }
}

}  // namespace

Bounds boundsOf(const Region& region) {
  Bounds bounds{region.paths[0][0], region.paths[0][0]};
  for (const Path& path : region.paths) {
    for (const auto& [y, x] : path) {
      bounds = {{std::min(bounds.low.y, y), std::min(bounds.low.x, x)},
                {std::max(bounds.high.y, y), std::max(bounds.high.x, x)}};
    }
  }
  if (!region.isBoxed()) return bounds;
  for (const auto axis : {&Point::y, &Point::x}) {
    const Range pixels = pixelsBetween(bounds.low.*axis, bounds.high.*axis);
    bounds.low.*axis = static_cast<double>(pixels.begin);
    bounds.high.*axis = static_cast<double>(pixels.end);
  }
  return bounds;
}

std::vector<Path> outlinesOf(const Region& region) {
  if (!region.isBoxed()) return region.paths;
  const auto [low, high] = boundsOf(region);
  if (region.kind == Kind::Rectangle) return {Path{low, {low.y, high.x}, high, {high.y, low.x}}};
  constexpr int kCorners = 128;
  Path path;
  for (int i = 0; i < kCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCorners;
    path.push_back({std::lerp(low.y, high.y, (1 + std::sin(angle)) / 2),
                    std::lerp(low.x, high.x, (1 + std::cos(angle)) / 2)});
  }
  return {path};
}

double lengthOf(const Region& region, const Point& pixel) {
  if (region.kind == Kind::Points) return NAN;
  if (region.kind == Kind::Ellipse) {
    const auto [low, high] = boundsOf(region);
    const double a = (high.y - low.y) * pixel.y / 2;
    const double b = (high.x - low.x) * pixel.x / 2;
    // Ramanujan's formula.
    return std::numbers::pi * (3 * (a + b) - std::sqrt((3 * a + b) * (a + 3 * b)));
  }
  double length = 0;
  forEachEdge(region, [&](const Point& from, const Point& to, std::size_t, std::size_t) {
    length += std::hypot((to.y - from.y) * pixel.y, (to.x - from.x) * pixel.x);
  });
  return length;
}

double distanceBetween(const Point& one, const Point& other) {
  return std::hypot(other.y - one.y, other.x - one.x);
}

Point between(const Point& from, const Point& to, double share) {
  return {from.y + share * (to.y - from.y), from.x + share * (to.x - from.x)};
}

Nearest nearestTo(const Region& region, const Point& point) {
  Nearest nearest{HUGE_VAL};
  forEachEdge(region, [&](const Point& from, const Point& to, std::size_t path, std::size_t index) {
    const Point along{to.y - from.y, to.x - from.x};
    const double square = along.y * along.y + along.x * along.x;
    const double share =
        square > 0 ? ((point.y - from.y) * along.y + (point.x - from.x) * along.x) / square : 0;
    const double distance = distanceBetween(point, between(from, to, std::clamp(share, 0.0, 1.0)));
    if (distance < nearest.distance) nearest = {distance, path, index};
  });
  return nearest;
}

bool surrounds(const Region& region, const Point& point) {
  if (!region.isArea()) return false;
  bool inside = false;
  forEachEdge(region, [&](const Point& from, const Point& to, std::size_t, std::size_t) {
    if ((from.y < point.y) == (to.y < point.y)) return;
    if (between(from, to, (point.y - from.y) / (to.y - from.y)).x < point.x) inside = !inside;
  });
  return inside;
}

}  // namespace lamina::regions
