#pragma once

#include <span>

#include "core/stack_info.h"
#include "ops/kernels/any_type.h"

namespace lamina {

/// As Convert, but to any type. It is slower, as all types share one way through it.
struct Cast {
  struct Value {
    double real = 0;
    /// An integer that is not rescaled also travels as it is, in two's complement.
    bool exact = false;
    std::uint64_t bits = 0;
  };

  Rescale rescale{};

  template <class In>
  LAMINA_HD Value load(In sample) const {
    Value value{static_cast<double>(sample) * rescale.slope + rescale.intercept};
    if constexpr (kIsWideInteger<In>) {
      value.exact = rescale.slope == 1 && rescale.intercept == 0;
      value.bits = static_cast<std::uint64_t>(sample);
    }
    return value;
  }

  template <class Out>
  LAMINA_HD static Out store(const Value& value) {
    if constexpr (kIsWideInteger<Out>) {
      constexpr auto kHighest = static_cast<std::uint64_t>(std::numeric_limits<Out>::max());
      if (value.exact && value.real < 0) return std::is_signed_v<Out> ? static_cast<Out>(value.bits) : 0;
      if (value.exact) return static_cast<Out>(value.bits < kHighest ? value.bits : kHighest);
    }
    return toSample<Out>(value.real);
  }
};

/// To float32, from an image of a kernel type, then a flat and a dark image in float32.
struct FlatField {
  /// The mean of flat - dark.
  float gain = 1;
  /// Otherwise the third input is ignored.
  bool has_dark = false;

  template <class T>
  LAMINA_HD float apply(T value, float flat, float dark) const {
    const float offset = has_dark ? dark : 0;
    return (static_cast<float>(value) - offset) / (flat - offset) * gain;
  }
};

/// The sum and the number of some finite values.
struct FiniteSum {
  double sum = 0;
  double count = 0;

  LAMINA_HD void add(double value) {
    const bool finite = std::fabs(value) <= std::numeric_limits<double>::max();
    merge({finite ? value : 0, finite ? 1.0 : 0});
  }
  LAMINA_HD void merge(const FiniteSum& other) {
    sum += other.sum;
    count += other.count;
  }
  /// NaN if there were none.
  double mean() const { return sum / count; }
};

/// Adds each slice of an input of a kernel type to its own one of `sums`, on the host. The order of the
/// additions depends on the size of a slice alone.
struct SumSlices {
  std::span<FiniteSum> sums{};
};

}  // namespace lamina
