#pragma once

#include <cmath>

#include "core/host_device.h"

// The pointwise work of Richardson-Lucy, all that lies between two Fourier transforms in one kernel. Values
// are float32, in units of the image's root mean square. An output may be one of the inputs.
namespace lamina {

/// value x scale, with 0 for what is negative and `missing` for what is not finite.
struct Rectify {
  float scale = 1;
  float missing = 0;

  LAMINA_HD float operator()(float value) const {
    return std::isfinite(value) ? (value > 0 ? value * scale : 0) : missing;
  }
};

/// The image over the blurred estimate. The image is the second input, and of any kernel type. Where it is
/// not finite nothing is known against the estimate, which makes the ratio 1.
struct DivideImage {
  /// On both sides of the ratio, so that the rounding errors of a transform are never divided by.
  static constexpr float kBackground = 1e-6F;

  float scale = 1;

  LAMINA_HD float operator()(float blurred, float image) const {
    const float ratio = (Rectify{scale}(image) + kBackground) / ((blurred > 0 ? blurred : 0) + kBackground);
    return std::isfinite(image) ? ratio : 1;
  }
};

/// The estimate times its correction.
struct CorrectEstimate {
  /// A voxel could never recover from 0, and subnormal numbers are slow.
  static constexpr float kLeast = 1e-12F;

  LAMINA_HD float operator()(float estimate, float correction) const {
    const float product = estimate * correction;
    return product > kLeast ? product : kLeast;
  }
};

/// Goes on from the newest estimate, in the direction that it took from the one before. A voxel falls by half
/// at the most, so it stays positive.
struct Extrapolate {
  float momentum = 0;

  LAMINA_HD float operator()(float newest, float before) const {
    const float ahead = newest + momentum * (newest - before);
    return ahead > newest / 2 ? ahead : newest / 2;
  }
};

}  // namespace lamina
