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
  /// If any columns are `wanted`, all others are left without rows, and cost nothing. Throws UsageError if
  /// there is no such column, or if the two inputs are not on one grid.
  explicit Measurer(std::span<const StackInfo> inputs, const std::vector<std::string>& wanted = {});

  static bool isIntensityColumn(std::string_view name);

  const VoxelSize& voxel() const { return geometry_.voxel(); }
  std::vector<BlockShape> scratch() const;
  /// A row for each object of a volume, in order of label. `visit` is shown the labels on the way.
  Table measure(Workspace& work, Index t, Index c, const std::function<void(const Block&)>& visit = {}) const;

 private:
  /// All columns, without rows.
  Table emptyTable() const;
  bool wantsAny(Index first_column, Index count) const;
  bool wantsChannel(Index c) const;

  Shape shape_;
  /// With no channels, where there is no grey image.
  Shape grey_shape_{.c = 0};
  bool grey_is_float_ = false;
  Geometry geometry_;
  /// For each column.
  std::vector<bool> wanted_;
};

/// Throws UsageError, with the nearest match, if there is no such column.
const std::vector<double>& columnOf(const Table& table, std::string_view name);

}  // namespace lamina::steps
