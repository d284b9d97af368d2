#pragma once

#include <cstdint>
#include <span>

#include "core/host_device.h"
#include "core/sample_type.h"

// Kernels with one input and no output, which add what they find in the whole input to numbers on the host.
namespace lamina {

/// Widens `range` to hold every finite value of an input of any type.
struct FindRange {
  Interval* range = nullptr;
};

/// Counts each value of an integer type of 8 or 16 bits. The first count is that of the type's lowest value.
struct CountValues {
  std::span<std::uint64_t> counts{};
};

/// Equal bins over a range that is not empty. The last one includes its upper edge.
struct Bins {
  Interval range{};
  int count = 0;

  LAMINA_HD double edge(int bin) const {
    if (bin == 0) return range.low;
    if (bin == count) return range.high;
    // Halving first keeps the widest range of doubles finite.
    return 2 * (range.low / 2 + bin * (range.high / count / 2 - range.low / count / 2));
  }

  /// The bin of a value, or -1 for NaN and for a value outside the range.
  LAMINA_HD int find(double value) const {
    if (!(value >= range.low && value <= range.high)) return -1;
    const double estimate = (value / 2 - range.low / 2) * (count / (range.high / 2 - range.low / 2));
    const int bin = estimate < count - 1 ? static_cast<int>(estimate) : count - 1;
    // Rounding can put the estimate one off, and the edges decide.
    if (value < edge(bin)) return bin - 1;
    return bin < count - 1 && value >= edge(bin + 1) ? bin + 1 : bin;
  }
};

/// Counts the values of an input of any type into at most kMostBins bins.
struct CountBins {
  static constexpr int kMostBins = 4096;

  Bins bins{};
  std::span<std::uint64_t> counts{};
};

}  // namespace lamina
