#pragma once

#include <vector>

#include "core/box.h"

namespace lamina {

/// A separable filter, in float: along z, then y, then x. Edges repeat. The output is of the input's type, or
/// float32. A back end may take two float32 scratch blocks, with the output's slices and the input's rows and
/// columns.
struct Convolve {
  /// An odd number for each axis, from the lowest offset to the highest. {1} leaves the axis alone.
  Zyx<std::vector<float>> weights{};

  Zyx<Index> radius() const {
    return {std::ssize(weights.z) / 2, std::ssize(weights.y) / 2, std::ssize(weights.x) / 2};
  }
};

}  // namespace lamina
