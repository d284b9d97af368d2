#pragma once

#include "core/box.h"
#include "ops/kernels/any_type.h"

// Linear interpolation between samples of any type. It gives a sample back exactly where its neighbours are
// equal or have no weight.
namespace lamina {

/// The two voxels on either side of a position. They are one and the same if `weight` is 0.
struct Straddle {
  Index lower = 0;
  Index upper = 0;
  /// That of the upper one.
  double weight = 0;

  /// On an axis of `length` voxels, beyond whose ends the nearest repeats.
  LAMINA_HD static Straddle of(double position, Index length, bool nearest) {
    const auto last = static_cast<double>(length - 1);
    const double inside = position < 0 ? 0 : position < last ? position : last;
    const double floor = std::floor(nearest ? inside + 0.5 : inside);
    const double weight = nearest ? 0 : inside - floor;
    const auto lower = static_cast<Index>(floor);
    return {lower, weight > 0 ? lower + 1 : lower, weight};
  }
};

/// A value between two 64-bit integers.
template <class T>
struct MixedNumber {
  T whole = 0;
  double fraction = 0;
};

/// What samples of type T are weighted in, and what they are between blends.
template <class T>
using BlendWeight = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;
template <class T>
using Blended = std::conditional_t<kIsWideInteger<T>, MixedNumber<T>, BlendWeight<T>>;

template <class T>
LAMINA_HD Blended<T> toBlended(T sample) {
  if constexpr (kIsWideInteger<T>) {
    return {sample, 0};
  } else {
    return static_cast<Blended<T>>(sample);
  }
}

template <class T>
LAMINA_HD T fromBlended(Blended<T> value) {
  if constexpr (kIsWideInteger<T>) {
    const bool up = value.fraction > 0.5 || (value.fraction == 0.5 && value.whole % 2 != 0);
    return up && value.whole < std::numeric_limits<T>::max() ? value.whole + 1 : value.whole;
  } else {
    return toSample<T>(value);
  }
}

template <class Real>
LAMINA_HD Real blend(Real lower, Real upper, Real weight) {
  const Real mixed = (1 - weight) * lower + weight * upper;
  return lower == upper ? lower : mixed;
}

/// Only the difference goes through a double.
template <class T>
LAMINA_HD MixedNumber<T> blend(MixedNumber<T> lower, MixedNumber<T> upper, double weight) {
  const bool rising = lower.whole <= upper.whole;
  const MixedNumber<T> from = rising ? lower : upper;
  const MixedNumber<T> to = rising ? upper : lower;
  const std::uint64_t gap = static_cast<std::uint64_t>(to.whole) - static_cast<std::uint64_t>(from.whole);
  const double rise =
      blend(from.fraction, static_cast<double>(gap) + to.fraction, rising ? weight : 1 - weight);
  const auto steps = saturate<std::uint64_t>(std::floor(rise));
  return {static_cast<T>(static_cast<std::uint64_t>(from.whole) + (steps < gap ? steps : gap)),
          rise - std::floor(rise)};
}

/// From a to b and from c to d by the first weight, and then from the one result to the other.
template <class T>
LAMINA_HD Blended<T> blendSquare(T a, T b, T c, T d, BlendWeight<T> first, BlendWeight<T> second) {
  return blend(blend(toBlended(a), toBlended(b), first), blend(toBlended(c), toBlended(d), first), second);
}

}  // namespace lamina
