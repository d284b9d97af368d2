#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "core/host_device.h"

namespace lamina {

/// `value` as a T: rounded to nearest with ties to even, and held within T's range. NaN becomes 0 in an
/// integer.
template <class T, class Real>
LAMINA_HD T saturate(Real value) {
  static_assert(std::is_floating_point_v<Real>);
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    constexpr T kLowest = std::numeric_limits<T>::lowest();
    constexpr T kHighest = std::numeric_limits<T>::max();
    if (value >= static_cast<Real>(kHighest)) return kHighest;
    if (value > static_cast<Real>(kLowest)) return static_cast<T>(std::rint(value));
    return std::isnan(value) ? T{0} : kLowest;
  }
}

}  // namespace lamina
