#pragma once

#include <cmath>
#include <limits>

#include "core/box.h"
#include "core/host_device.h"
#include "ops/kernels/any_type.h"

// A projection folds slices, in order, into a few slices of running state, and then makes its result from
// that state. The state is exact between launches, so the result does not depend on how many slices each of
// them is given.
namespace lamina {

enum class Fold : std::uint8_t {
  /// The state is one slice of the input's type, and is the result.
  Max,
  Min,
  /// The state is Moments, as four float64 slices in the order of its members.
  Moments,
};

/// Sums over the values that are not NaN. They are taken about the first finite one, so that a large mean
/// does not swamp a small variance.
struct Moments {
  static constexpr Index kSlices = 4;

  double count = 0;
  double pivot = 0;
  double sum = 0;
  double squares = 0;

  LAMINA_HD void add(double value) {
    if (std::isnan(value)) return;
    if (count == 0 && std::isfinite(value)) pivot = value;
    count += 1;
    sum += value - pivot;
    squares += (value - pivot) * (value - pivot);
  }
};

/// The greater or the lesser of two values, skipping NaN.
template <Fold kFold, class T>
LAMINA_HD T extremeOf(T kept, T value) {
  using Ordered = std::conditional_t<std::is_same_v<T, Half>, float, T>;
  const auto challenger = static_cast<Ordered>(value);
  const auto holder = static_cast<Ordered>(kept);
  // Two selections without a branch, which the compiler vectorises.
  const T winner = (kFold == Fold::Max ? challenger > holder : challenger < holder) ? value : kept;
  return isNanSample(kept) ? value : winner;
}

/// Folds every slice of an input of any type into the output, which is the state. Their z ranges are
/// unrelated.
struct FoldProjection {
  Fold fold = Fold::Max;
  /// The state is undefined so far, and starts here.
  bool first = false;
};

enum class Statistic : std::uint8_t { Sum, Mean, Deviation };

/// From Moments to one float32 slice.
struct FinishProjection {
  Statistic statistic = Statistic::Sum;

  LAMINA_HD float apply(const Moments& moments) const {
    const auto& [count, pivot, sum, squares] = moments;
    if (count == 0) return std::numeric_limits<float>::quiet_NaN();
    if (statistic == Statistic::Sum) return static_cast<float>(sum + count * pivot);
    if (statistic == Statistic::Mean) return static_cast<float>((sum + count * pivot) / count);
    // One value gives 0 / 0, as n - 1 has it.
    const double variance = (squares - sum * sum / count) / (count - 1);
    return static_cast<float>(std::sqrt(variance < 0 ? 0 : variance));
  }
};

}  // namespace lamina
