#pragma once

#include <cmath>

#include "core/box.h"
#include "core/host_device.h"

// A voxel against the mean of its box. The sums are doubles, which hold those of integers exactly, and the
// mean is never rounded.
namespace lamina {

/// To float64, from a kernel type or float64: the sum of the 2 x radius + 1 terms along one axis, from the
/// lowest offset to the highest. Edges repeat.
struct SumAlong {
  enum class Term : std::uint8_t {
    Plain,
    /// 0 for NaN.
    Known,
    /// 0 for NaN, and 1 for the rest.
    Count
  };

  int axis = 0;
  int radius = 0;
  Term term = Term::Plain;
  /// The terms are whole numbers, so a sum can slide from one voxel to the next and lose nothing.
  bool whole = false;

  LAMINA_HD double termOf(double value) const {
    if (term != Term::Plain && std::isnan(value)) return 0;
    return term == Term::Count ? 1 : value;
  }
};

/// To a uint8 mask, from a voxel of a kernel type and the float64 sum of its box. With float32 there is a
/// third input, the float64 count of what was summed. NaN is never foreground.
struct CompareWithMean {
  /// The count for integers.
  double box_voxels = 1;
  double offset = 0;
  bool below = false;

  LAMINA_HD std::uint8_t apply(double value, double sum, double count) const {
    // Only the division rounds, so an excess of exactly 0.2 equals an offset of 0.2.
    const double excess = (value * count - sum) / count;
    return (below ? excess <= offset : excess > offset) ? 255 : 0;
  }
};

}  // namespace lamina
