#include "core/orientation.h"

#include <cmath>
#include <numbers>

namespace lamina {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

/// Turns `first` towards `second`, and `second` with it.
void turnPair(Vector& first, Vector& second, double degrees) {
  double cosine = std::cos(std::fmod(degrees, 360) * kDegree);
  double sine = std::sin(std::fmod(degrees, 360) * kDegree);
  if (std::remainder(degrees, 90) == 0) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double turned = cosine * first[axis] + sine * second[axis];
    second[axis] = cosine * second[axis] - sine * first[axis];
    first[axis] = turned;
  }
}

}  // namespace

Basis Orientation::basis() const {
  Basis basis;
  turnPair(basis.right, basis.ahead, turn);
  turnPair(basis.down, basis.ahead, tilt);
  turnPair(basis.right, basis.down, roll);
  return basis;
}

Orientation Orientation::pushed(double right, double down) const {
  Basis to = basis();
  turnPair(to.right, to.ahead, -right);
  turnPair(to.down, to.ahead, -down);

  Orientation result;
  const double level = std::hypot(to.ahead.x, to.ahead.z);
  result.tilt = std::atan2(-to.ahead.y, level) / kDegree;
  // Along y, turn and roll are the same thing.
  if (level > 1e-9) result.turn = std::atan2(-to.ahead.x, to.ahead.z) / kDegree;
  const Basis unrolled = result.basis();
  result.roll = std::atan2(dot(to.right, unrolled.down), dot(to.right, unrolled.right)) / kDegree;
  return result;
}

}  // namespace lamina
