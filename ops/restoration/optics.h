#pragma once

#include <optional>
#include <vector>

#include "core/box.h"

namespace lamina::steps {

/// A fluorescence microscope without aberrations, in the scalar Debye model. Lengths are in micrometres.
struct Optics {
  double numerical_aperture = 0;
  /// In vacuum.
  double wavelength_um = 0;
  double refractive_index = 0;
  /// A confocal microscope's, in Airy units.
  std::optional<double> pinhole{};

  /// How many voxels from its middle the point spread function is followed, up to `most`.
  Zyx<Index> reach(const Zyx<double>& voxel_um, const Zyx<Index>& most) const;
  /// The light that each voxel within `reach` collects from a point in the middle one, slice by slice and row
  /// by row, on no particular scale.
  std::vector<float> pointSpread(const Zyx<double>& voxel_um, const Zyx<Index>& reach) const;
};

}  // namespace lamina::steps
