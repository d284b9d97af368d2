#pragma once

#include <string_view>

#include "core/box.h"

// A plane order has each of T, C and Z once, slowest axis first. In ImageJ's "TZC" channels change fastest.
namespace lamina::io {

/// The length of axis 'T', 'C', 'Z', 'Y' or 'X'.
constexpr Index& lengthOf(Shape& shape, char axis) {
  return axis == 'T'   ? shape.t
         : axis == 'C' ? shape.c
         : axis == 'Z' ? shape.z
         : axis == 'Y' ? shape.y
                       : shape.x;
}

struct PlanePosition {
  Index t = 0;
  Index c = 0;
  Index z = 0;

  constexpr Index& operator[](char axis) { return axis == 'T' ? t : axis == 'C' ? c : z; }
};

/// How many planes are stored before the one at `position`.
constexpr Index planeIndex(std::string_view order, Shape shape, PlanePosition position) {
  Index index = 0;
  for (const char axis : order) index = index * lengthOf(shape, axis) + position[axis];
  return index;
}

constexpr PlanePosition planePosition(std::string_view order, Shape shape, Index index) {
  PlanePosition position;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    position[*axis] = index % lengthOf(shape, *axis);
    index /= lengthOf(shape, *axis);
  }
  return position;
}

}  // namespace lamina::io
