#pragma once

#include <vector>

#include "ops/kernels/flat_array.h"

// Kernels on the connected parts of a uint8 mask, in which all but 0 is foreground. What lies beyond their
// input does not exist for them.
namespace lamina {

/// How much of a volume is taken up by objects.
struct Census {
  Index objects = 0;
  Index voxels = 0;
};

/// Numbers the parts from 1 in the order of their first voxels, as uint32.
struct LabelComponents {
  /// Voxels that share only an edge or a corner are joined too.
  bool diagonally = true;
  bool across_slices = true;
  Census* census = nullptr;
};

/// Makes a mask of the foreground and of the background that has no way to the border through faces of
/// voxels. An axis of length 1 has no border.
struct FillHoles {
  bool across_slices = true;
};

/// The words of a mask with one bit to a voxel, each row beginning a new one.
inline Index wordsToPack(const Box& box) {
  return box.z.size() * box.y.size() * divideUp(box.x.size(), 32);
}

/// The most runs of foreground along x that a box can have, and one for all that is outside it.
inline Index mostRuns(const Box& box) {
  return box.z.size() * box.y.size() * divideUp(box.x.size(), 2) + 1;
}

/// Runs are counted in 32 bits, which is enough for about 8,500 million voxels.
bool canLabelAtOnce(const Box& box);

/// What either kernel allocates at the most for an input of this size.
std::vector<BlockShape> componentScratch(const Box& box);

}  // namespace lamina
