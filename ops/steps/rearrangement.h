#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "ops/plan.h"

// The steps that move voxels without changing them.
namespace lamina::steps {

/// An axis of the result: `count` indices along one axis of the input.
struct Pick {
  /// As in Picks.
  int axis = 0;
  Index count = 0;
  Index first = 0;
  Index step = 1;

  Index at(Index index) const { return first + step * index; }
  Pick reversed() const { return {axis, count, at(count - 1), -step}; }
};

/// For t, c, z, y and x. Only the last three may take each other's places.
struct Picks : std::array<Pick, 5> {
  static constexpr std::string_view kAxisNames = "tczyx";

  /// All of a stack, as it is.
  explicit Picks(const Shape& shape);

  Pick& named(std::string_view name) { return at(kAxisNames.find(name)); }
  /// Axis 0 is z.
  Pick& spatial(int axis) { return at(2 + axis); }
  const Pick& spatial(int axis) const { return at(2 + axis); }
};

/// Voxel size, frame interval and channels follow the picks. Slices that stay whole are borrowed.
std::unique_ptr<Plan> planRearrangement(const StackInfo& input, const Picks& picks);

}  // namespace lamina::steps
