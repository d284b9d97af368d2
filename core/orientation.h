#pragma once

#include "core/box.h"

namespace lamina {

/// A direction or a point in space.
using Vector = Zyx<double>;

constexpr double dot(const Vector& first, const Vector& second) {
  return first.z * second.z + first.y * second.y + first.x * second.x;
}

/// Three directions of length 1 at right angles: a picture's two, and the one into it.
struct Basis {
  Vector right{0, 0, 1};
  Vector down{0, 1, 0};
  Vector ahead{1, 0, 0};

  bool operator==(const Basis&) const = default;
};

/// From where a stack is seen, in degrees that apply in this order. With none, x runs right and y down.
struct Orientation {
  /// About the picture's vertical. At 90, z runs right.
  double turn = 0;
  /// About its horizontal. At 90, z runs down.
  double tilt = 0;
  /// About the line of sight. At 90, y runs right.
  double roll = 0;

  /// Exact at right angles.
  Basis basis() const;
  /// After the near side of the stack has been pushed to the right and downward by so many degrees.
  Orientation pushed(double right, double down) const;
  bool operator==(const Orientation&) const = default;
};

}  // namespace lamina
