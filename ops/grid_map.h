#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/box.h"

namespace lamina {

/// A point of a stack, along t, c, z, y and x. The middle of a voxel is at its whole numbers.
using Place = std::array<double, 5>;

/// An affine map from the places of one stack to those of another. By default it changes nothing.
struct GridMap {
  enum Axis : std::uint8_t { T, C, Z, Y, X };

  /// For each axis of the other stack, how far along it one voxel along each axis of the first leads.
  std::array<Place, 5> factors{
      {{1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}}};
  /// Where the first voxel goes.
  Place origin{};
  /// Set where the map is only nominal, since the true place depends on the voxels' values: the axis that a
  /// step combines or aligns.
  std::optional<Axis> nominal_along{};

  /// From a result in which all of the input's `length` along `axis` has become one voxel.
  static GridMap ofProjection(Axis axis, Index length);
  /// Makes a voxel `scale` voxels long along an axis, with the first ones beginning together.
  void stretch(int axis, double scale);

  Place operator()(const Place& place) const;
  GridMap inverse() const;
  /// No axis takes the place of another or mixes with it.
  bool keepsAxes() const;
  bool operator==(const GridMap&) const = default;
};

/// The index of the voxel that a coordinate lies in. A border belongs to the later one.
Index voxelAt(double coordinate);

}  // namespace lamina
