#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace lamina::cpu {

/// Several floats that act as one number. KISS FFT is a template over its number type, so with this one it
/// transforms as many lines at once, in vector instructions.
struct alignas(16) Lanes {
  static constexpr int kCount = 8;

  Lanes() = default;
  // The library works its twiddle factors out through these. They are the same in every lane.
  Lanes(double value) { values.fill(static_cast<float>(value)); }  // NOLINT(google-explicit-constructor)
  operator double() const { return values[0]; }                    // NOLINT(google-explicit-constructor)
  friend Lanes operator*(std::size_t factor, const Lanes& lanes) {
    return lanes * static_cast<double>(factor);
  }
  friend Lanes operator*(const Lanes& lanes, double factor) { return lanes * Lanes(factor); }

  friend Lanes operator+(const Lanes& one, const Lanes& other) { return combine(one, other, std::plus()); }
  friend Lanes operator-(const Lanes& one, const Lanes& other) { return combine(one, other, std::minus()); }
  friend Lanes operator*(const Lanes& one, const Lanes& other) {
    return combine(one, other, std::multiplies());
  }
  Lanes operator-() const { return Lanes(0) - *this; }
  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
  Lanes& operator-=(const Lanes& other) { return *this = *this - other; }
  Lanes& operator*=(const Lanes& other) { return *this = *this * other; }

  template <class Function>
  static Lanes combine(const Lanes& one, const Lanes& other, Function function) {
    Lanes result;
    for (int lane = 0; lane < kCount; ++lane)
      result.values[lane] = function(one.values[lane], other.values[lane]);
    return result;
  }

  std::array<float, kCount> values;
};

}  // namespace lamina::cpu
