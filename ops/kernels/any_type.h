#pragma once

#include <bit>
#include <cmath>

#include "core/sample_type.h"
#include "core/saturate.h"

// For the kernels that take every sample type as it is.
namespace lamina {

/// The integers that a double does not hold exactly.
template <class T>
inline constexpr bool kIsWideInteger = std::is_integral_v<T> && sizeof(T) == 8;

/// As visitType, with the unsigned integer of the type's size. It is for kernels that only move samples.
template <class Function>
decltype(auto) visitSize(SampleType type, Function&& function) {
  // clang-format off
  switch (sampleBytes(type)) {
    case 1: return function(std::uint8_t{});
    case 2: return function(std::uint16_t{});
    case 4: return function(std::uint32_t{});
    default: return function(std::uint64_t{});
  }
  // clang-format on
}

template <class T>
LAMINA_HD bool isNanSample(T sample) {
  if constexpr (std::is_same_v<T, Half>) {
    return std::isnan(static_cast<float>(sample));
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(sample);
  } else {
    return false;
  }
}

/// Ties go to even.
LAMINA_HD Half nearestHalf(double value) {
  constexpr double kLeastOverflow = 65520;
  const double magnitude = std::fabs(value);
  int bits = std::isnan(value) ? 0x7E00 : 0x7C00;
  if (magnitude < kLeastOverflow) {
    const int power = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023;
    const int exponent = power < -14 ? -14 : power;
    // The leading one of a normal number, and any carry from rounding, add to the exponent.
    bits = ((exponent + 14) << 10) + static_cast<int>(std::rint(std::ldexp(magnitude, 10 - exponent)));
  }
  return {static_cast<std::uint16_t>(std::signbit(value) ? bits | 0x8000 : bits)};
}

/// saturate(), for Half too.
template <class T, class Real>
LAMINA_HD T toSample(Real value) {
  if constexpr (std::is_same_v<T, Half>) {
    return nearestHalf(value);
  } else {
    return saturate<T>(value);
  }
}

}  // namespace lamina
