#include "regions/curves.h"

#include <cmath>
#include <numbers>

#include "regions/geometry.h"

namespace lamina::regions {
namespace {

void halveBezier(Path& path, const std::array<Point, 4>& curve, int halvings_left) {
  constexpr double kTolerance = 0.01;
  const auto& [start, first, second, end] = curve;
  const Region chord{Kind::Line, {Path{start, end}}};
  if (halvings_left == 0 ||
      std::max(nearestTo(chord, first).distance, nearestTo(chord, second).distance) < kTolerance)
    return path.push_back(end);
  const auto middle = [](const Point& one, const Point& other) { return between(one, other, 0.5); };
  const Point left = middle(middle(start, first), middle(first, second));
  const Point right = middle(middle(first, second), middle(second, end));
  halveBezier(path, {start, middle(start, first), left, middle(left, right)}, halvings_left - 1);
  halveBezier(path, {middle(left, right), right, middle(second, end), end}, halvings_left - 1);
}

/// The second derivatives of the natural spline through one coordinate of `knots`, which are `gaps` apart.
std::vector<double> bendsOf(const Path& knots, const std::vector<double>& gaps, double Point::*axis) {
  const auto slope = [&](std::size_t i) { return (knots[i + 1].*axis - knots[i].*axis) / gaps[i]; };
  std::vector<double> bends(knots.size());
  std::vector<double> coupling(knots.size());
  for (std::size_t i = 1; i < gaps.size(); ++i) {
    const double pivot = 2 * (gaps[i - 1] + gaps[i]) - gaps[i - 1] * coupling[i - 1];
    coupling[i] = gaps[i] / pivot;
    bends[i] = (6 * (slope(i) - slope(i - 1)) - gaps[i - 1] * bends[i - 1]) / pivot;
  }
  for (std::size_t i = gaps.size() - 1; i > 0; --i) bends[i] -= coupling[i] * bends[i + 1];
  return bends;
}

}  // namespace

void addBezier(Path& path, const Point& first, const Point& second, const Point& end) {
  halveBezier(path, {path.back(), first, second, end}, 10);
}

Path roundedRectangle(const Point& low, const Point& high, double diameter) {
  // How far a control point lies towards the corner, for a quarter of a circle.
  constexpr double kPull = 4 * (std::numbers::sqrt2 - 1) / 3;
  const Point radius{std::min(diameter, high.y - low.y) / 2, std::min(diameter, high.x - low.x) / 2};
  Path path;
  for (const auto& [down, right] : {Point{0, 0}, Point{0, 1}, Point{1, 1}, Point{1, 0}}) {
    const Point corner{std::lerp(low.y, high.y, down), std::lerp(low.x, high.x, right)};
    Point from{corner.y + (1 - 2 * down) * radius.y, corner.x};
    Point to{corner.y, corner.x + (1 - 2 * right) * radius.x};
    if (down != right) std::swap(from, to);
    path.push_back(from);
    addBezier(path, between(from, corner, kPull), between(to, corner, kPull), to);
  }
  return path;
}

Path splineThrough(const Path& knots, bool closed) {
  const Index count = std::ssize(knots);
  if (count < 3) return knots;
  // A closed curve is an open one that goes on for some knots at both ends.
  const Index lead = closed ? std::min<Index>(7, count) : 0;
  Path all;
  for (Index i = -lead; i < count + lead + (closed ? 1 : 0); ++i) all.push_back(knots[(i + count) % count]);
  std::vector<double> gaps;
  std::vector<double> places{0};
  for (std::size_t i = 1; i < all.size(); ++i) {
    gaps.push_back(std::max(std::sqrt(distanceBetween(all[i - 1], all[i])), 0.001));
    places.push_back(places.back() + gaps.back());
  }
  const Index last = std::ssize(gaps) - lead;
  const double length = lengthOf({closed ? Kind::Polygon : Kind::Line, {knots}});
  Path path(static_cast<std::size_t>(std::clamp(length / 2, 100.0, 50000.0)));
  for (const auto axis : {&Point::y, &Point::x}) {
    const std::vector<double> bends = bendsOf(all, gaps, axis);
    Index knot = lead;
    for (std::size_t i = 0; i < path.size(); ++i) {
      const double place = std::lerp(places[lead], places[last], static_cast<double>(i) / (path.size() - 1));
      while (knot + 1 < last && places[knot + 1] <= place) ++knot;
      const double after = (place - places[knot]) / gaps[knot];
      const double before = 1 - after;
      const double bulge =
          before * (before * before - 1) * bends[knot] + after * (after * after - 1) * bends[knot + 1];
      path[i].*axis =
          before * all[knot].*axis + after * all[knot + 1].*axis + bulge * gaps[knot] * gaps[knot] / 6;
    }
  }
  if (closed) path.pop_back();
  return path;
}

}  // namespace lamina::regions
