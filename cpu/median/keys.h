#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "ops/kernels/median.h"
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

/// Of `count` floats, where `ranked` gives the one that has so many before it.
template <class Ranked>
float medianOfNumbers(Index count, const Ranked& ranked) {
  if (count == 0) return std::numeric_limits<float>::quiet_NaN();
  const float upper = ranked(count / 2);
  return count % 2 == 1 ? upper : meanOfMiddle(ranked(count / 2 - 1), upper);
}

}  // namespace lamina::cpu
