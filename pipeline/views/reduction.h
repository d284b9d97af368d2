#pragma once

#include "pipeline/views/sighting.h"

// Reduced copies of a stack, as nodes. A copy lacks the remainder at the far edge of each axis.
namespace lamina::views {

struct Reduced {
  NodePtr node{};
  /// How many voxels of the stack make one of the node's.
  Zyx<Index> factor{1, 1, 1};
};

/// The stack itself, and then the levels of its file's pyramid. Values that are only shown as labels have
/// none, since whoever wrote the file may have averaged them.
std::vector<Reduced> levelsOf(const Seen& seen);

/// The samples that `voxels` touch, along an axis of `length` voxels. There is at least one.
Range samplesOver(Range voxels, Index factor, Index length);

/// Whether a copy takes the voxel at the centre of each block, and not the mean.
bool takesCentres(const Seen& seen);

/// How a copy is made from its input, a part at a time.
struct Cells {
  /// In samples of the copy. The columns are a multiple of kColumnAlignment.
  Index rows = 1;
  Index columns = kColumnAlignment;
  /// Where neighbouring cells are to be cut from one band of the input: the columns of that.
  std::optional<Range> band{};
};

/// Every slice of `input` with one sample for each block of `sampling`. Its key does not depend on `cells`.
NodePtr reducedSlices(const NodePtr& input, Sampling sampling, bool centres, const Cells& cells);

}  // namespace lamina::views
