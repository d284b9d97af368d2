#pragma once

#include <span>

#include "core/box.h"
#include "core/sample_type.h"

namespace lamina::cpu {

/// sums[j][x] = the sum over k of weights[k] x rows[j + k][x], by fused multiply-adds from 0 with k
/// ascending.
struct WeightedSum {
  /// This many sums share each load of a row.
  static constexpr Index kSumsAtOnce = 4;

  std::span<const float> weights{};
  /// weights.size() + sums.size() - 1 rows of `type`, which is a kernel type.
  const std::byte* const* rows = nullptr;
  SampleType type = SampleType::Float32;
  std::span<float* const> sums{};
  /// A multiple of kColumnAlignment.
  Index columns = 0;
};

void compute(const WeightedSum& sum);

}  // namespace lamina::cpu
