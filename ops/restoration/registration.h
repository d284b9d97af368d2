#pragma once

#include "ops/plan.h"

namespace lamina::steps {

/// Finds how far one frame is displaced from another, by cross-correlation through Fourier transforms.
///
/// The edges of a frame stay put when its contents move, which pulls a plain correlation towards 0. So both
/// frames are faded out around the part that they share, and the measurement is repeated until it settles.
///
/// Frames of more than kMostVoxels are compared binned along y and x, and then unbinned in a window around
/// their brightest place. So the memory is bounded, and the budget has no say in the result.
class Registration {
 public:
  static constexpr Index kMostVoxels = Index{1} << 24;

  /// A part of the step's first input.
  struct Frame {
    Box box{};
    /// Of the finite values.
    Interval range{};
    /// How many rows and columns are taken as one.
    Zyx<Index> bin{1, 1, 1};

    bool blank() const { return !(range.low < range.high); }
  };

  /// For frames of `size`.
  Registration(Workspace& work, const Zyx<Index>& size);
  static std::vector<BlockShape> scratchFor(const Zyx<Index>& size);

  Frame frameAt(const Box& box);
  /// Where a feature is in `moved`, less where it is in `reference`. Neither is blank.
  Zyx<double> displacement(const Frame& reference, const Frame& moved);

 private:
  /// The same in voxels of the grid, starting from a guess.
  Zyx<double> settle(const Frame& reference, const Frame& moved, Zyx<double> found);
  /// Improves on `rough`, in windows around the highest voxel of the grid.
  Zyx<double> refine(const Frame& reference, const Frame& moved, const Zyx<double>& rough);
  /// Fills the grid with the part of a frame that remains if it is displaced by `from_other` against the
  /// other.
  void load(const Frame& frame, const Zyx<double>& from_other);
  Zyx<Index> highestVoxel();
  /// The place of the grid's highest peak, to a fraction of a voxel.
  Zyx<double> locatePeak();

  Workspace& work_;
  Zyx<Index> bin_;
  /// Of what is in the grid.
  Zyx<Index> size_;
  Block grid_;
  Block spectrum_;
};

}  // namespace lamina::steps
