#pragma once

#include <vector>

#include "ops/kernels/footprint.h"

namespace lamina {

/// The least or the greatest value of a neighbourhood. Edges repeat. NaN is skipped, and is the result only
/// where nothing else is left.
///
/// It is a short program for one row of extremes so far. Input rows join that row, those of the widest runs
/// first, and in between it is spread along x. Spreading by 1, 2 and 4 reaches 7 to each side, so the cost
/// grows with the number of runs, and with the logarithm of their width.
struct Extreme {
  struct Step {
    /// These rows join, if there are any.
    int dz = 0;
    int first_dy = 0;
    int last_dy = -1;
    /// Then each value meets those this far to its left and its right: 0, 1, 2, 4 or a multiple of 8.
    int spread = 0;
  };

  bool greatest = false;
  Zyx<Index> radius{};
  std::vector<Step> steps{};
  /// The output is then a second input less the extreme, saturated.
  bool subtracted = false;

  /// For a footprint whose runs do not widen away from its centre.
  static Extreme over(const Footprint& footprint, bool greatest);
  /// Kernels that filter with a box when one is run on the result of the other. A large box takes a few,
  /// each of which picks rows and slices as far apart as the ones before it have reached.
  static std::vector<Extreme> passesOverBox(const Zyx<Index>& radius, bool greatest);
};

}  // namespace lamina
