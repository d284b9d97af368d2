#pragma once

#include "ops/plan.h"

namespace lamina::nuclei {

/// The size of a usual nucleus, and filters of whole volumes whose lengths are in its diameters. In that unit
/// a nucleus is round whatever the voxels are.
class Scale {
 public:
  /// `diameter` is in pixels, and 0 along an axis that is left alone.
  Scale(const Zyx<double>& diameter, const Shape& shape) : diameter_(diameter), shape_(shape) {}

  const Zyx<double>& diameter() const { return diameter_; }
  const Shape& shape() const { return shape_; }
  /// The axes along which a nucleus extends.
  std::vector<int> axes() const;
  /// Between voxel centres, in diameters. It is 0 for z where each slice is by itself.
  Zyx<double> spacing() const;
  /// Of a ball that is this many diameters wide, as far as the stack has room for it.
  double voxelsOfBall(double width) const;

  /// To float32. It allocates blurScratch() besides.
  Block blurred(Workspace& work, const Block& image, double sigma) const;
  std::vector<BlockShape> blurScratch() const;
  /// These two are over a box, and hold two volumes at a time, of which `image` is the first.
  Block maximum(Workspace& work, Block image, double radius) const;
  Block opened(Workspace& work, Block image, double radius) const;

 private:
  Block extremes(Workspace& work, Block image, double radius, bool greatest) const;

  Zyx<double> diameter_;
  Shape shape_;
};

}  // namespace lamina::nuclei
