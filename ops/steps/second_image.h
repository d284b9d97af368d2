#pragma once

#include "core/error.h"
#include "core/text.h"
#include "ops/plan.h"

// A second image pairs with a step's input voxel by voxel. Where it has one time point, channel or slice,
// that one serves for all.
namespace lamina::steps {

/// Throws UsageError, naming the parameter, if the two do not pair.
inline void checkPairs(std::string_view parameter, const Shape& second, const Shape& input) {
  const auto pairs = [](Index own, Index other) { return own == other || own == 1; };
  if (second.y == input.y && second.x == input.x && pairs(second.z, input.z) && pairs(second.c, input.c) &&
      pairs(second.t, input.t)) {
    return;
  }
  throw UsageError(concat("The second image (", parameter, "=, ", describe(second),
                          ") does not fit the step's input (", describe(input),
                          "). Width and height must be equal, and its slices, channels and time ",
                          "points must each be as many, or one."));
}

/// The box of the second image that pairs with `box`.
inline Box pairedBox(const Shape& second, const Box& box) {
  return {second.t == 1 ? 0 : box.t, second.c == 1 ? 0 : box.c, second.z == 1 ? Range{0, 1} : box.z, box.y,
          box.x};
}

/// The block of pairedBox() with a slice for each of `z`. Repeating a slice takes only a longer pointer
/// table.
inline Block pairedBlock(Block second, Range z) {
  second.box.z = z;
  second.slices.resize(z.size(), second.slices.front());
  second.leases.resize(z.size(), second.leases.front());
  return second;
}

}  // namespace lamina::steps
