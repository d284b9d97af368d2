#pragma once

#include "core/orientation.h"
#include "core/stack_info.h"

namespace lamina::steps {

/// The shape of a stack in space. An axis whose spacing is not known is taken to be as fine as the finest.
struct Proportions {
  explicit Proportions(const StackInfo& stack);

  Zyx<Index> size{};
  /// Of a voxel, the shortest being 1. Every length here is in that side.
  Vector sides{1, 1, 1};
  /// That side in the stack's unit, if no spacing has had to be guessed.
  std::optional<double> shortest{};

  /// In voxels, with the middle of each at its whole numbers.
  Vector centre() const;
  double diagonal() const;
  /// The length of the stack's shadow on a direction.
  double extentAlong(const Vector& direction) const;
  /// How far a point in voxels is from the centre, along a direction.
  double distanceAlong(const Vector& direction, const Vector& point) const;
};

/// The pixels of the step `section`, whose middle lies over the stack's centre.
struct SectionGrid {
  SectionGrid(const StackInfo& input, const Orientation& orientation);

  Proportions stack;
  Basis basis;
  /// The side of a pixel. It is 1, unless the spacings are so unequal that there would be far too many.
  double pixel = 1;
  Index rows = 1;
  Index columns = 1;

  /// The point of the stack at a pixel of the plane that lies `offset` beyond the centre.
  Vector pointAt(double offset, double row, double column) const;
  /// The other way: the offset, the row and the column.
  Vector placeOf(const Vector& point) const;
};

}  // namespace lamina::steps
