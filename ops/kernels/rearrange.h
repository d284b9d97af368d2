#pragma once

#include "core/box.h"
#include "core/host_device.h"

namespace lamina {

/// Moves voxels of any type without changing them: crops, flips, right angles and reslicing.
struct Rearrange {
  /// How an index of the input follows one axis of the output.
  struct Walk {
    int axis = 0;
    Index first = 0;
    Index step = 1;

    LAMINA_HD Index at(const Zyx<Index>& voxel) const {
      return first + step * (axis == 0 ? voxel.z : axis == 1 ? voxel.y : voxel.x);
    }
  };

  /// The voxels of the output that are written. Unless the kernel transposes, these are all of its columns.
  Box part{};
  /// For each axis of the input.
  Zyx<Walk> source{{.axis = 0}, {.axis = 1}, {.axis = 2}};

  /// Whether the input's rows run along y or z in the output.
  LAMINA_HD bool transposes() const { return source.x.axis != 2; }
  /// What is transposed is a pile of sheets, each with the output's columns and one row for each of
  /// sheetRows().
  LAMINA_HD Range sheets() const { return source.x.axis == 1 ? part.z : part.y; }
  LAMINA_HD Range sheetRows() const { return source.x.axis == 1 ? part.y : part.z; }
  LAMINA_HD Zyx<Index> voxelOf(Index sheet, Index row, Index x) const {
    return {source.x.axis == 1 ? sheet : row, source.x.axis == 1 ? row : sheet, x};
  }
};

}  // namespace lamina
