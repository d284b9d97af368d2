#pragma once

#include <optional>

#include "ops/block.h"
#include "ops/kernels/footprint.h"

namespace lamina::cpu {

/// Medians by a selection network that is straight code, and so keeps its wires in registers. It cannot skip
/// NaN.
class CompiledMedian {
 public:
  static constexpr int kRows = 4;
  /// A run takes this much of each row at a time.
  static constexpr Index kStepBytes = 64;
  /// Writes `bytes` of kRows rows. `lines` are the rows that they reach: those of one slice, then of the
  /// next.
  using Run = void (*)(const std::byte* const* lines, std::byte* const* medians, Index bytes);

  /// Nothing if write_networks.cpp does not list the footprint.
  static std::optional<CompiledMedian> find(const Footprint& footprint, SampleType type);

  /// Writes `tile` of the output. Several threads may call this at once.
  void filter(const Block& input, const Block& output, const Box& tile) const;

 private:
  CompiledMedian(const Zyx<Index>& radius, Run run) : radius_(radius), run_(run) {}

  template <class T>
  void filterAs(const StackView<T>& in, const StackView<T>& out, const Box& tile) const;

  Zyx<Index> radius_;
  Run run_;
};

}  // namespace lamina::cpu
