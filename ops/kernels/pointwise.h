#pragma once

#include <cmath>
#include <limits>

#include "core/saturate.h"
#include "core/stack_info.h"

// Kernels whose output voxel depends on the same voxel of their inputs alone. Each is one function for both
// back ends.
namespace lamina {

/// From any type to a kernel type: value x slope + intercept, in double, rounded and saturated.
struct Convert {
  Rescale rescale{};

  template <class Out, class In>
  LAMINA_HD Out apply(In value) const {
    return saturate<Out>(static_cast<double>(value) * rescale.slope + rescale.intercept);
  }
};

/// From a kernel type to a uint8 mask of 0 and 255. NaN is never foreground.
struct Threshold {
  /// The greatest float that is not above the user's threshold, which splits every kernel type as that does.
  float level = 0;
  bool below = false;

  template <class In>
  LAMINA_HD std::uint8_t apply(In value) const {
    const auto real = static_cast<float>(value);
    return (below ? real <= level : real > level) ? 255 : 0;
  }
};

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Min,
  Max,
  Power,
  AbsDifference,
  Log,
  Sqrt,
  Invert
};

/// Combines a voxel with `operand`, or with the voxel of a second input if there is one. That input is of the
/// first one's type, or float32. The maths is in double, so that a result is rounded only once.
struct Arithmetic {
  Operator op = Operator::Add;
  double operand = 0;

  template <class T>
  LAMINA_HD T apply(T value, double other) const {
    constexpr double kInverseOfZero = std::is_unsigned_v<T> ? std::numeric_limits<T>::max() : 0;
    const double own = value;
    // clang-format off
    switch (op) {
      case Operator::Add: return saturate<T>(own + other);
      case Operator::Subtract: return saturate<T>(own - other);
      case Operator::Multiply: return saturate<T>(own * other);
      case Operator::Divide: return saturate<T>(own / other);
      case Operator::Min: return saturate<T>(own < other || std::isnan(own) ? own : other);
      case Operator::Max: return saturate<T>(own > other || std::isnan(own) ? own : other);
      case Operator::Power: return saturate<T>(std::pow(own, other));
      case Operator::AbsDifference: return saturate<T>(std::fabs(own - other));
      case Operator::Log: return saturate<T>(std::log(own));
      case Operator::Sqrt: return saturate<T>(std::sqrt(own));
      default: return saturate<T>(kInverseOfZero - own);
    }
    // clang-format on
  }
};

}  // namespace lamina
