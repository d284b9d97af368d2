#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "ops/kernels/ordered_bits.h"

// Medians compare keys: unsigned integers of a sample's size, in the samples' order. -0 comes before 0, so
// even the sign of a zero does not depend on the method or on the box.
namespace lamina::cpu {

template <class T>
using KeyOf = std::make_unsigned_t<std::conditional_t<std::is_integral_v<T>, T, int>>;

template <class T>
KeyOf<T> toKey(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<KeyOf<T>>(value - std::numeric_limits<T>::lowest());
  } else {
    return orderedBits(value);
  }
}

template <class T>
T fromKey(KeyOf<T> key) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(key + std::numeric_limits<T>::lowest());
  } else {
    return fromOrderedBits(key);
  }
}

}  // namespace lamina::cpu
