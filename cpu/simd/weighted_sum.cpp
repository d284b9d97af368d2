#include "cpu/simd/weighted_sum.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/weighted_sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Index kLanes = hn::MaxLanes(Floats());

template <class T>
HWY_INLINE Vector loadAsFloat(const T* samples) {
  const auto stored = hn::LoadU(hn::Rebind<T, Floats>(), samples);
  if constexpr (std::is_same_v<T, float>) {
    return stored;
  } else {
    return hn::ConvertTo(Floats(), hn::PromoteTo(hn::RebindToSigned<Floats>(), stored));
  }
}

/// Rounds once, also on a processor that has no instruction for it.
HWY_INLINE Vector fused(float weight, Vector value, Vector sum) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(hn::Set(Floats(), weight), value, sum);
#else
  std::array<float, kLanes> values;
  std::array<float, kLanes> sums;
  hn::StoreU(value, Floats(), values.data());
  hn::StoreU(sum, Floats(), sums.data());
  for (Index i = 0; i < kLanes; ++i) {
    // The product is exact in double. Rounding the sum twice goes wrong only if the first rounding lands
    // midway between two floats, so only then is the library's slow emulation needed.
    const double wide = static_cast<double>(weight) * values[i] + sums[i];
    const auto rounded = static_cast<float>(wide);
    const bool maybe_midway = (std::bit_cast<std::uint64_t>(wide) & 0x0FFFFFFFU) == 0 && rounded != wide;
    sums[i] = maybe_midway ? std::fma(weight, values[i], sums[i]) : rounded;
  }
  return hn::LoadU(Floats(), sums.data());
#endif
}

/// Computes kSums sums, from `first` on, kVectors wide, with all of them in registers. It begins at column
/// `x` and returns the column where too few were left.
template <class T, int kSums, int kVectors>
Index sumColumns(const WeightedSum& work, Index first, Index x) {
  const float* weights = work.weights.data();
  const Index taps = std::ssize(work.weights);
  const std::byte* const* rows = work.rows + first;
  for (; x + kVectors * kLanes <= work.columns; x += kVectors * kLanes) {
    Vector sums[kSums][kVectors];
    for (auto& sum : sums) {
      for (Vector& part : sum) part = hn::Zero(Floats());
    }
    for (Index row = 0; row < taps + kSums - 1; ++row) {
      Vector values[kVectors];
      for (int v = 0; v < kVectors; ++v) {
        values[v] = loadAsFloat(reinterpret_cast<const T*>(rows[row]) + x + v * kLanes);
      }
      // A weight of 0 would not do in place of this test: it turns an infinity into NaN.
      const bool in_every_sum = row >= kSums - 1 && row < taps;
      if (HWY_LIKELY(in_every_sum)) {
        for (int j = 0; j < kSums; ++j) {
          for (int v = 0; v < kVectors; ++v) sums[j][v] = fused(weights[row - j], values[v], sums[j][v]);
        }
        continue;
      }
      for (int j = 0; j < kSums; ++j) {
        if (row < j || row - j >= taps) continue;
        for (int v = 0; v < kVectors; ++v) sums[j][v] = fused(weights[row - j], values[v], sums[j][v]);
      }
    }
    for (int j = 0; j < kSums; ++j) {
      for (int v = 0; v < kVectors; ++v)
        hn::StoreU(sums[j][v], Floats(), work.sums[first + j] + x + v * kLanes);
    }
  }
  return x;
}

/// Eight sums under way at once hide the latency of a multiply-add.
template <class T>
void sumRows(const WeightedSum& work) {
  Index first = 0;
  for (; first + WeightedSum::kSumsAtOnce <= std::ssize(work.sums); first += WeightedSum::kSumsAtOnce) {
    sumColumns<T, WeightedSum::kSumsAtOnce, 2>(work, first, 0);
  }
  for (; first < std::ssize(work.sums); ++first) {
    sumColumns<T, 1, 2>(work, first, sumColumns<T, 1, 8>(work, first, 0));
  }
}

}  // namespace

void computeWeightedSum(const WeightedSum& work) {
  visitKernelType(work.type, [&]<class T>(T) { sumRows<T>(work); });
}

}  // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(computeWeightedSum);

void compute(const WeightedSum& sum) {
  HWY_DYNAMIC_DISPATCH(computeWeightedSum)(sum);
}

}  // namespace lamina::cpu
#endif
