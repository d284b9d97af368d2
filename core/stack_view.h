#pragma once

#include <cstddef>

#include "core/box.h"
#include "core/host_device.h"

namespace lamina {

/// How a kernel sees a box of a stack: a table with one pointer per slice, and the distance between rows.
/// The table and the slices are both on the host or both on the device. It owns nothing, and is passed by
/// value.
///
/// Coordinates are the stack's own, so an input and an output that cover different boxes still line up.
template <class T>
struct StackView {
  std::byte* const* table = nullptr;
  Index pitch_bytes = 0;
  Box box{};

  /// The first voxel that the view holds of a row, which is the one at box.x.begin.
  LAMINA_HD T* row(Index z, Index y) const {
    return reinterpret_cast<T*>(table[z - box.z.begin] + (y - box.y.begin) * pitch_bytes);
  }
  LAMINA_HD T& at(Index z, Index y, Index x) const { return row(z, y)[x - box.x.begin]; }

  /// Beyond the view, the nearest row or voxel repeats. An input ends short of a filter's reach only where
  /// the stack does, so this is the stack's own edge rule.
  LAMINA_HD T* nearestRow(Index z, Index y) const { return row(nearestIn(box.z, z), nearestIn(box.y, y)); }
  LAMINA_HD T& nearest(Index z, Index y, Index x) const {
    return nearestRow(z, y)[nearestIn(box.x, x) - box.x.begin];
  }

  LAMINA_HD static Index nearestIn(Range range, Index index) {
    return index < range.begin ? range.begin : index < range.end ? index : range.end - 1;
  }
};

}  // namespace lamina
