#pragma once

#include <vector>

#include "core/plane_view.h"
#include "core/stack_info.h"

namespace lamina::io::zarr {

struct Level {
  Shape shape{};
  Shape chunk{};
};

/// Each level has half the height and width of the one before, rounded up, down to a thumbnail.
std::vector<Level> pyramidOf(const Shape& shape);

/// Whether a pixel of the next level is the mean of four. Otherwise it is the first of them, so that labels
/// and masks keep their values.
bool averages(const StackInfo& info);

/// Makes a plane of the next level.
void halve(const PlaneView& from, const PlaneView& to, bool average);

/// Widens `range` to hold the finite values of `plane`.
void widenToHold(Interval& range, const PlaneView& plane);

}  // namespace lamina::io::zarr
