#include "figure/look/limits.h"

#include <algorithm>
#include <numeric>
#include "ops/plan.h"

namespace lamina {
namespace {

/// Halved, since the widest range of doubles has no finite length.
double halfLength(const Interval& range) {
  return range.high / 2 - range.low / 2;
}

double halfOverlap(const Interval& first, const Interval& second) {
  return halfLength({std::max(first.low, second.low), std::min(first.high, second.high)});
}

/// Whether `limits` show half of the values' range, and give it a quarter of the colours.
bool suits(const Interval& limits, const Interval& values) {
  const double shared = halfOverlap(limits, values);
  return shared >= halfLength(values) / 2 && shared >= halfLength(limits) / 4;
}

/// The source and the channel of it that a channel is made from. Of two, it is the first.
std::pair<NodeKey, Index> descentOf(const Node& result, Index c) {
  const Node* node = &result;
  while (!node->inputs.empty()) {
    const Box slice = node->info.shape.volume(0, c).slice(0);
    std::optional<InputBox> from = node->borrow(slice);
    if (!from) {
      const Needs needs = node->plan->needs(node->grainOf(slice).value_or(slice));
      const std::vector<InputBox>& read = needs.inputs.empty() ? needs.scanned : needs.inputs;
      from = read.empty() ? InputBox{0, slice} : read.front();
    }
    node = node->inputs.at(from->input).get();
    c = std::min(from->box.c, node->info.shape.c - 1);
  }
  return {node->key, c};
}

}  // namespace

Interval fullRange(const Histogram& histogram) {
  if (histogram.counts.empty()) return {0, 1};
  const auto [low, high] = histogram.range;
  if (low < high) return histogram.range;
  return low == 0 ? Interval{0, 1} : Interval{std::min(low, 0.0), std::max(high, 0.0)};
}

Interval automaticRange(const Histogram& histogram) {
  const std::vector<std::uint64_t>& counts = histogram.counts;
  if (counts.empty()) return fullRange(histogram);
  const std::uint64_t tail = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) / 1000;
  std::size_t first = 0;
  std::size_t last = counts.size() - 1;
  for (std::uint64_t sum = counts[first]; sum <= tail && first < last;) sum += counts[++first];
  for (std::uint64_t sum = counts[last]; sum <= tail && first < last;) sum += counts[--last];

  const Interval range = histogram.per_value ? Interval{histogram.valueOf(first), histogram.valueOf(last)}
                                             : Interval{preview::binEdge(histogram, first),
                                                        preview::binEdge(histogram, last + 1)};
  // With a few bright voxels on a flat ground, the tail is all there is to see.
  return range.low < range.high ? range : fullRange(histogram);
}

Limits fitLimits(const ChannelValues& values, Limits::Origin origin) {
  const Histogram& histogram = *values.tally.histogram;
  Limits limits{automaticRange(histogram), origin, values.node.key,
                values.tally.coverage == preview::Completeness::Whole, descentOf(values.node, values.c)};
  const double greatest = histogram.range.high;
  const std::optional<Interval> of_file = values.node.info.channel(values.c).display_range;
  if (values.node.info.kind == StackKind::Mask) {
    limits.range = {0, greatest > 0 ? greatest : 255};
  } else if (values.node.info.kind == StackKind::Labels) {
    limits.range = {0, std::max(greatest, 255.0)};
  } else if (origin == Limits::Origin::File && of_file && of_file->low < of_file->high &&
             (values.is_source || suits(*of_file, limits.range))) {
    limits.range = *of_file;
    // After a step they have to suit, which one slice cannot tell.
    limits.settled = limits.settled || values.is_source;
  }
  return limits;
}

Limits followValues(const Limits& limits, const ChannelValues& values) {
  if (limits.origin == Limits::Origin::User) return limits;
  const Histogram& histogram = *values.tally.histogram;
  bool keep = false;
  if (limits.fitted_to == values.node.key) {
    keep = limits.settled;
  } else if (values.is_source || values.node.info.kind != StackKind::Intensity ||
             (limits.range.low < 0 && histogram.range.low >= 0) ||
             (limits.descent && limits.descent != descentOf(values.node, values.c))) {
    keep = false;
  } else if (values.tally.coverage == preview::Completeness::OneSlice) {
    // One slice may well be darker than the stack.
    keep = halfOverlap(limits.range, histogram.range) >= 0;
  } else {
    keep = limits.settled && suits(limits.range, automaticRange(histogram));
  }
  return keep ? limits : fitLimits(values, limits.origin);
}

}  // namespace lamina
