#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

// Medians compare keys: unsigned integers of a sample's size, in the samples' order. -0 comes before 0, so
// even the sign of a zero does not depend on the method or on the box.
namespace lamina::cpu {

template <class T>
using KeyOf = std::make_unsigned_t<std::conditional_t<std::is_integral_v<T>, T, int>>;

inline constexpr std::uint32_t kFloatSignBit = 0x80000000U;

template <class T>
constexpr KeyOf<T> toKey(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<KeyOf<T>>(value - std::numeric_limits<T>::lowest());
  } else {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return (bits & kFloatSignBit) != 0 ? ~bits : bits | kFloatSignBit;
  }
}

template <class T>
constexpr T fromKey(KeyOf<T> key) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(key + std::numeric_limits<T>::lowest());
  } else {
    return std::bit_cast<float>((key & kFloatSignBit) != 0 ? key ^ kFloatSignBit : ~key);
  }
}

}  // namespace lamina::cpu
