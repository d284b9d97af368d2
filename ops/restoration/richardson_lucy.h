#pragma once

#include "ops/plan.h"

namespace lamina::steps {

/// Deconvolves images with one point spread function (PSF), starting from a flat estimate.
///
/// Before every convolution the grid around the image is filled anew from its nearest voxels. So opposite
/// edges never meet, however many iterations there are, and the size of the grid plays no part in the result.
class RichardsonLucy {
 public:
  struct Settings {
    /// Of the largest image.
    Zyx<Index> size{};
    /// The PSF is used this far from its middle.
    Zyx<Index> reach{};
    int iterations = 0;
    /// With Nesterov's momentum. Its schedule is fixed, so neighbouring blocks advance alike.
    bool accelerated = false;

    Zyx<Index> gridSize() const;
    std::vector<BlockShape> scratch() const;
  };

  /// `psf` is float32, on any scale, with its middle at the voxel `middle`. Throws Error if it has no light.
  RichardsonLucy(Workspace& work, const Settings& settings, const Block& psf, const Zyx<Index>& middle);

  /// Deconvolves all of `image`, and writes the part that `output` covers. `report` is told the share that is
  /// done.
  void restore(const Block& image, const Block& output, const std::function<void(double)>& report);

 private:
  Block newGrid(const Box& place) const;
  /// Convolves the part of `grid` that is `image`, into the same part of `result`.
  void blur(const Block& grid, const Box& image, const Block& result, bool mirrored_psf) const;

  Workspace& work_;
  Settings settings_;
  Block transfer_function_;
};

}  // namespace lamina::steps
