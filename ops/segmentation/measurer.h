#pragma once

#include "ops/parameter.h"
#include "ops/plan.h"
#include "ops/segmentation/geometry.h"

namespace lamina::steps {

/// intensity=, for the steps that measure.
Parameter intensityParameter();

/// Makes the table of objects, in one scan of a step's inputs: labels, and any grey image.
class Measurer {
 public:
  /// Throws UsageError if the two are not on one grid.
  explicit Measurer(std::span<const StackInfo> inputs);

  static bool isIntensityColumn(std::string_view name);

  const VoxelSize& voxel() const { return geometry_.voxel(); }
  /// Its columns, without rows.
  Table emptyTable() const;
  std::vector<BlockShape> scratch() const;
  /// A row for each object of a volume, in order of label.
  Table measure(Workspace& work, Index t, Index c) const;

 private:
  Shape shape_;
  /// With no channels, where there is no grey image.
  Shape grey_shape_{.c = 0};
  bool grey_is_float_ = false;
  Geometry geometry_;
};

/// Throws UsageError, with the nearest match, if there is no such column.
const std::vector<double>& columnOf(const Table& table, std::string_view name);

}  // namespace lamina::steps
