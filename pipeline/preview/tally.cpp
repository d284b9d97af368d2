#include "pipeline/preview/tally.h"

#include <algorithm>

#include "ops/kernels/statistics.h"
#include "ops/slab_pool.h"
#include "pipeline/evaluator.h"

namespace lamina::preview {

Histogram histogramOf(Backend& backend, const Block& block, const Job& job) {
  SlabPool no_scratch(backend, 0);
  return gatherHistogram(block.type, CountBins::kMostBins, [&](const Kernel& kernel) {
    backend.run(kernel, {{&block, 1}, {}, no_scratch, job});
  });
}

Histogram histogramOf(Evaluator& evaluator, const Node& node, const std::vector<Box>& boxes, const Job& job) {
  Histogram counts;
  for (const Box& box : boxes) {
    const auto add = [&](const Block& block) {
      counts = combine(counts, histogramOf(evaluator.backend(), block.withY(box.y).withX(box.x), job));
    };
    evaluator.scan(node, box, add, job);
  }
  return counts;
}

Histogram combine(const Histogram& first, const Histogram& second) {
  if (first.counts.empty()) return second;
  if (second.counts.empty()) return first;

  const Interval range{std::min(first.range.low, second.range.low),
                       std::max(first.range.high, second.range.high)};
  Histogram sum{.range = range, .per_value = first.per_value};
  const bool by_value = sum.per_value || range.low == range.high;
  sum.counts.resize(by_value ? static_cast<std::size_t>(range.high - range.low) + 1 : CountBins::kMostBins);
  const Bins bins{range, static_cast<int>(sum.counts.size())};
  for (const Histogram* part : {&first, &second}) {
    for (std::size_t bin = 0; bin < part->counts.size(); ++bin) {
      if (part->counts[bin] == 0) continue;
      const double value = std::clamp(part->valueOf(bin), part->range.low, part->range.high);
      const int target = by_value ? static_cast<int>(value - range.low) : bins.find(value);
      sum.counts[std::clamp(target, 0, bins.count - 1)] += part->counts[bin];
    }
  }
  return sum;
}

double binEdge(const Histogram& histogram, std::size_t bin) {
  if (histogram.per_value) return histogram.range.low + static_cast<double>(bin) - 0.5;
  return Bins{histogram.range, static_cast<int>(histogram.counts.size())}.edge(static_cast<int>(bin));
}

}  // namespace lamina::preview
