// Stockham's form of the transform, which needs no reordering. Each lane of a vector is a line of its own, so
// nothing is shuffled. The inverse is the forward transform with real and imaginary parts swapped.

#include "cpu/fourier/line_transform.h"

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/fourier/line_transform.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kBundleLanes> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;

struct Complex {
  Floats real;
  Floats imaginary;
};

HWY_INLINE Complex operator+(const Complex& one, const Complex& other) {
  return {hn::Add(one.real, other.real), hn::Add(one.imaginary, other.imaginary)};
}
HWY_INLINE Complex operator-(const Complex& one, const Complex& other) {
  return {hn::Sub(one.real, other.real), hn::Sub(one.imaginary, other.imaginary)};
}
HWY_INLINE Complex operator*(const Complex& number, float factor) {
  return {hn::Mul(number.real, hn::Set(kFloats, factor)),
          hn::Mul(number.imaginary, hn::Set(kFloats, factor))};
}
/// one - i * other, and one + i * other.
HWY_INLINE Complex lessTurned(const Complex& one, const Complex& other) {
  return {hn::Add(one.real, other.imaginary), hn::Sub(one.imaginary, other.real)};
}
HWY_INLINE Complex plusTurned(const Complex& one, const Complex& other) {
  return {hn::Sub(one.real, other.imaginary), hn::Add(one.imaginary, other.real)};
}

// The transforms of the shortest lengths.

HWY_INLINE std::array<Complex, 1> butterfly(const Complex& a) {
  return {a};
}

HWY_INLINE std::array<Complex, 2> butterfly(const Complex& a, const Complex& b) {
  return {a + b, a - b};
}

HWY_INLINE std::array<Complex, 3> butterfly(const Complex& a, const Complex& b, const Complex& c) {
  const Complex even = a - (b + c) * 0.5F;
  const Complex odd = (b - c) * (std::numbers::sqrt3_v<float> / 2);
  return {a + (b + c), lessTurned(even, odd), plusTurned(even, odd)};
}

HWY_INLINE std::array<Complex, 4> butterfly(const Complex& a, const Complex& b, const Complex& c,
                                            const Complex& d) {
  return {(a + c) + (b + d), lessTurned(a - c, b - d), (a + c) - (b + d), plusTurned(a - c, b - d)};
}

HWY_INLINE std::array<Complex, 5> butterfly(const Complex& a, const Complex& b, const Complex& c,
                                            const Complex& d, const Complex& e) {
  constexpr float kCos72 = 0.309016994F;
  constexpr float kCos144 = -0.809016994F;
  constexpr float kSin72 = 0.951056516F;
  constexpr float kSin144 = 0.587785252F;
  const Complex even_1 = a + (b + e) * kCos72 + (c + d) * kCos144;
  const Complex even_2 = a + (b + e) * kCos144 + (c + d) * kCos72;
  const Complex odd_1 = (b - e) * kSin72 + (c - d) * kSin144;
  const Complex odd_2 = (b - e) * kSin144 - (c - d) * kSin72;
  return {a + (b + e) + (c + d), lessTurned(even_1, odd_1), lessTurned(even_2, odd_2),
          plusTurned(even_2, odd_2), plusTurned(even_1, odd_1)};
}

HWY_INLINE std::array<Complex, 8> butterfly(const Complex& a, const Complex& b, const Complex& c,
                                            const Complex& d, const Complex& e, const Complex& f,
                                            const Complex& g, const Complex& h) {
  constexpr float kCos45 = std::numbers::sqrt2_v<float> / 2;
  const std::array even = butterfly(a, c, e, g);
  const std::array odd = butterfly(b, d, f, h);
  const Complex first = lessTurned(odd[1], odd[1]) * kCos45;
  const Complex third = plusTurned(odd[3], odd[3]) * kCos45;
  return {even[0] + odd[0], even[1] + first, lessTurned(even[2], odd[2]), even[3] - third,
          even[0] - odd[0], even[1] - first, plusTurned(even[2], odd[2]), even[3] + third};
}

/// The bundles that one butterfly reads or writes, `step` floats apart.
struct Legs {
  float* real;
  float* imaginary;
  Index step;

  HWY_INLINE Complex load(Index leg, Index offset) const {
    return {hn::LoadU(kFloats, real + leg * step + offset),
            hn::LoadU(kFloats, imaginary + leg * step + offset)};
  }
  HWY_INLINE void store(Index leg, Index offset, const Complex& number) const {
    hn::StoreU(number.real, kFloats, real + leg * step + offset);
    hn::StoreU(number.imaginary, kFloats, imaginary + leg * step + offset);
  }
};

HWY_INLINE Complex twiddled(const Complex& number, const float* factor) {
  return plusTurned(number * factor[0], number * factor[1]);
}

template <Index... kLegs>
void runStageOf(const LineTransform::Stage& stage, BundleLines from, BundleLines to, Index lines,
                bool swapped, std::integer_sequence<Index, kLegs...> /*legs*/) {
  constexpr Index kRadix = sizeof...(kLegs);
  const Index real = swapped ? kBundleLanes : 0;
  const Index parts = stage.parts;
  const Index rest = stage.rest;
  for (Index index = 0; index < rest; ++index) {
    const float* factors = &stage.twiddles[2 * kRadix * index];
    for (Index part = 0; part < parts; ++part) {
      float* const source = from.at(part + parts * index);
      float* const target = to.at(part + parts * kRadix * index);
      const Legs in{source + real, source + kBundleLanes - real, parts * rest * from.step_floats};
      const Legs out{target + real, target + kBundleLanes - real, parts * to.step_floats};
      for (Index line = 0; line < lines * kBundleFloats; line += kBundleFloats) {
        for (Index lane = line; lane < line + kBundleLanes; lane += hn::MaxLanes(kFloats)) {
          const std::array sums = butterfly(in.load(kLegs, lane)...);
          if (index == 0) {
            (out.store(kLegs, lane, sums[kLegs]), ...);
          } else {
            (out.store(kLegs, lane, kLegs == 0 ? sums[0] : twiddled(sums[kLegs], factors + 2 * kLegs)), ...);
          }
        }
      }
    }
  }
}

}  // namespace

void runStage(const LineTransform::Stage& stage, BundleLines from, BundleLines to, Index lines,
              bool swapped) {
  switch (stage.radix) {
    case 8:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 8>());
    case 5:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 5>());
    case 4:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 4>());
    case 3:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 3>());
    case 2:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 2>());
    default:
      return runStageOf(stage, from, to, lines, swapped, std::make_integer_sequence<Index, 1>());
  }
}

}  // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(runStage);

LineTransform::LineTransform(Index length) : length_(length) {
  Index rest = length;
  for (const int radix : {8, 5, 4, 3, 2}) {
    for (; rest % radix == 0; rest /= radix) {
      Stage& stage = stages_.emplace_back(Stage{radix, length / rest, rest / radix});
      for (Index index = 0; index < stage.rest; ++index) {
        for (Index leg = 0; leg < radix; ++leg) {
          const double angle = -2 * std::numbers::pi * static_cast<double>(index * leg) / rest;
          stage.twiddles.push_back(static_cast<float>(std::cos(angle)));
          stage.twiddles.push_back(static_cast<float>(std::sin(angle)));
        }
      }
    }
  }
  if (rest != 1) throw std::logic_error("The length of a transform has a prime factor above 5");
  if (length == 1) stages_.push_back({.twiddles = {1, 0}});
}

void LineTransform::run(Direction direction, BundleLines from, BundleLines to, Index lines,
                        float* scratch) const {
  BundleLines next{scratch, lines * kBundleFloats};
  BundleLines after_next{next.at(length_), next.step_floats};
  for (const Stage& stage : stages_) {
    HWY_DYNAMIC_DISPATCH(runStage)
    (stage, from, &stage == &stages_.back() ? to : next, lines, direction == Direction::Inverse);
    from = next;
    std::swap(next, after_next);
  }
}

}  // namespace lamina::cpu
#endif
