#pragma once

#include "ops/kernels/components.h"

namespace lamina {

/// From a uint8 mask to the float32 distance of each voxel from the nearest 0, or infinity if there is none.
/// Input and outputs have one box. A second output, with samples of four bytes, is room to work in.
struct DistanceTransform {
  /// Between voxel centres. With 0 for z, each slice is by itself.
  Zyx<double> spacing{1, 1, 1};
  /// Stops before the pass along z, with what FinishDistances takes.
  bool unfinished = false;

  static BlockShape scratch(const Box& box) { return arrayShape<std::uint32_t>(wordsToPack(box) + 1); }
};

/// The pass along z of an unfinished DistanceTransform. Input and output have one box, with all slices.
struct FinishDistances {
  Zyx<double> spacing{1, 1, 1};
};

/// One of three passes, along z, y and x in that order, that give each voxel the nearest label within reach.
/// Between them a voxel is a uint64 that holds a label and its squared distance. Of labels that are equally
/// near, the one at the lowest index wins.
struct SpreadLabels {
  int axis = 0;
  Index reach = 0;
  /// The squared length of a step along the axis, and the greatest squared distance that counts.
  float weight = 1;
  float limit = 0;
};

}  // namespace lamina
