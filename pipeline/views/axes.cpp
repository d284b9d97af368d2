#include "pipeline/views/axes.h"

#include <cmath>

namespace lamina::views {
namespace {

struct Spot {
  double x = 0;
  double y = 0;
};

Stroke strokeBetween(Spot from, Spot to, double width, Rgb colour, std::uint8_t opacity = 255) {
  return {static_cast<float>(from.x),
          static_cast<float>(from.y),
          static_cast<float>(to.x),
          static_cast<float>(to.y),
          static_cast<float>(width),
          colour,
          opacity};
}

void addEdges(const Rays& rays, const Viewport& viewport, double width, std::vector<Stroke>& strokes) {
  // A bit of a corner's number says that it is at the high end of that axis.
  const auto isHigh = [](int corner, int axis) { return (corner >> axis & 1) != 0; };
  const auto spotOf = [&](int corner) {
    Vector place;
    for (int axis = 0; axis < 3; ++axis) {
      const Interval& clip = rays.clip[axis];
      place[axis] = ((isHigh(corner, axis) ? clip.high : clip.low) - rays.centre[axis]) * rays.sides[axis];
    }
    return Spot{(dot(place, rays.basis.right) - viewport.left) * viewport.zoom,
                (dot(place, rays.basis.down) - viewport.top) * viewport.zoom};
  };
  for (int corner = 0; corner < 8; ++corner) {
    const auto facesAway = [&](int axis) { return isHigh(corner, axis) == (rays.basis.ahead[axis] > 0); };
    for (int axis = 0; axis < 3; ++axis) {
      if (isHigh(corner, axis)) continue;
      const bool behind = facesAway((axis + 1) % 3) && facesAway((axis + 2) % 3);
      strokes.push_back(strokeBetween(spotOf(corner), spotOf(corner | 1 << axis), width, {150, 158, 172},
                                      behind ? 45 : 130));
    }
  }
}

/// Pairs of points, within a square from -1 to 1.
std::vector<Spot> letterOf(int axis) {
  if (axis == 0) return {{-1, -1}, {1, -1}, {1, -1}, {-1, 1}, {-1, 1}, {1, 1}};
  if (axis == 1) return {{-1, -1}, {0, 0}, {1, -1}, {0, 0}, {0, 0}, {0, 1}};
  return {{-1, -1}, {1, 1}, {1, -1}, {-1, 1}};
}

bool liesOnALongerArm(const Basis& basis, int axis) {
  const auto lengthOf = [&](int arm) { return std::hypot(basis.right[arm], basis.down[arm]); };
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int other) {
    const double shared = basis.right[axis] * basis.right[other] + basis.down[axis] * basis.down[other];
    return std::pair(lengthOf(other), other) > std::pair(lengthOf(axis), axis) &&
           shared > 0.96 * lengthOf(axis) * lengthOf(other);
  });
}

void addArms(const Basis& basis, const Viewport& viewport, double unit, std::vector<Stroke>& strokes) {
  constexpr double kArm = 26;
  constexpr double kToLetter = 9;
  const Spot hub{48 * unit, viewport.height - 48 * unit};
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](double length) {
      return Spot{hub.x + basis.right[axis] * length * unit, hub.y + basis.down[axis] * length * unit};
    };
    strokes.push_back(strokeBetween(hub, along(kArm), 2 * unit, kAxisColours[axis]));
    const double shown = std::hypot(basis.right[axis], basis.down[axis]);
    // An arm that points at the eye has no end to put its letter at.
    Spot middle = shown > 0.05 ? along(kArm + kToLetter / shown)
                               : Spot{hub.x - kToLetter * unit, hub.y - kToLetter * unit};
    if (shown > 0.05 && liesOnALongerArm(basis, axis)) {
      const Spot end = along(kArm);
      middle = {end.x - basis.down[axis] / shown * kToLetter * unit,
                end.y + basis.right[axis] / shown * kToLetter * unit};
    }
    const auto placed = [&](Spot spot) {
      return Spot{middle.x + 3 * unit * spot.x, middle.y + 4 * unit * spot.y};
    };
    const std::vector<Spot> letter = letterOf(axis);
    for (std::size_t i = 0; i < letter.size(); i += 2)
      strokes.push_back(
          strokeBetween(placed(letter[i]), placed(letter[i + 1]), 1.3 * unit, kAxisColours[axis]));
  }
}

}  // namespace

std::vector<Stroke> axesOf(const Rays& rays, const Viewport& viewport, double line_width) {
  std::vector<Stroke> strokes;
  addEdges(rays, viewport, line_width, strokes);
  addArms(rays.basis, viewport, line_width, strokes);
  return strokes;
}

}  // namespace lamina::views
