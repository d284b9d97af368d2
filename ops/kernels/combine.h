#pragma once

#include <cmath>

#include "ops/kernels/any_type.h"

// Pointwise kernels that combine voxels with what was made for them before, such as a filter's result.
namespace lamina {

/// From a voxel and its blurred value, which is float32.
struct Sharpen {
  float amount = 0;

  template <class T>
  LAMINA_HD float apply(T value, float blurred) const {
    const auto own = static_cast<float>(value);
    return own + amount * (own - blurred);
  }
};

/// From a voxel and the median around it. The comparisons are in float, as ImageJ's are.
struct ReplaceOutliers {
  /// How far a voxel may be from the median. Infinity keeps all on that side.
  float above = 0;
  float below = 0;

  template <class T>
  LAMINA_HD T apply(T value, T median) const {
    const auto own = static_cast<float>(value);
    const auto usual = static_cast<float>(median);
    const bool bright = own - above > usual;
    const bool dark = own + below < usual;
    return bright || dark ? median : value;
  }
};

/// From one to three float32 inputs: their sum, or the length of the vector that they make.
struct JoinTerms {
  bool as_length = false;

  LAMINA_HD float apply(float first, float second = 0, float third = 0) const {
    if (!as_length) return first + second + third;
    // A power of two keeps the squares within float's range, and changes no digit.
    const float size = std::fabs(first) + std::fabs(second) + std::fabs(third);
    const float scale = size > 0x1p50F ? 0x1p-80F : size < 0x1p-50F ? 0x1p80F : 1;
    const auto square = [scale](float term) { return term * scale * (term * scale); };
    return std::sqrt(square(first) + square(second) + square(third)) / scale;
  }
};

/// From a voxel of any type and a uint8 mark: `fill` where that is not 0. The first input may be the output.
struct FillMarked {
  double fill = 0;

  /// Only bits are moved, so `Bits` is the unsigned integer of the sample's size.
  template <class Bits>
  struct On {
    Bits fill = 0;

    LAMINA_HD Bits apply(Bits value, std::uint8_t mark) const { return mark != 0 ? fill : value; }
  };

  template <class Bits>
  On<Bits> on(SampleType type) const {
    return {visitType(type, [this]<class T>(T) -> Bits {
      if constexpr (sizeof(T) == sizeof(Bits)) return std::bit_cast<Bits>(toSample<T>(fill));
      return 0;
    })};
  }
};

}  // namespace lamina
