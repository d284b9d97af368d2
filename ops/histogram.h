#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ops/backend.h"

namespace lamina {

/// Integers of up to 16 bits have one bin per value, and other types equal bins.
constexpr bool isCountedPerValue(SampleType type) {
  return !isFloat(type) && sampleBytes(type) <= 2;
}

/// The finite values of some voxels, counted.
struct Histogram {
  /// The least and the greatest value, which are in the first and the last bin.
  Interval range{};
  bool per_value = false;
  /// Empty if no value was finite.
  std::vector<std::uint64_t> counts{};

  /// The value that stands for a bin: its own, or its centre.
  double valueOf(std::size_t bin) const;
};

/// Runs a kernel without outputs on every block of the voxels to be counted.
using RunOnAll = std::function<void(const Kernel& kernel)>;

/// `bins` is the number of equal bins, for the types that have them.
Histogram gatherHistogram(SampleType type, int bins, const RunOnAll& run);

}  // namespace lamina
