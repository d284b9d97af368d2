#pragma once

#include <memory>

#include "ops/histogram.h"

namespace lamina {
class Evaluator;
struct Node;
}  // namespace lamina

namespace lamina::preview {

/// How much of a stack has been counted, or of the sample that stands for one that is too large.
enum class Completeness : std::uint8_t { OneSlice, Part, Whole };

/// What is known so far of the values of one channel, over all slices and time points.
struct Tally {
  std::shared_ptr<const Histogram> histogram{};
  Completeness coverage = Completeness::OneSlice;

  bool operator==(const Tally&) const = default;
};

/// Counts a block that is in the memory of `backend`.
Histogram histogramOf(Backend& backend, const Block& block, const Job& job);

/// Counts some boxes of a node. Each begins and ends at an aligned column, or where the stack does.
Histogram histogramOf(Evaluator& evaluator, const Node& node, const std::vector<Box>& boxes, const Job& job);

/// The histogram of the voxels of both. Equal bins over different ranges are dealt into new ones, which can
/// move a count to a neighbouring bin. The range is always exact.
Histogram combine(const Histogram& first, const Histogram& second);

/// The value at the lower edge of a bin, or with `bin` one past the last, at the upper edge of that.
double binEdge(const Histogram& histogram, std::size_t bin);

}  // namespace lamina::preview
