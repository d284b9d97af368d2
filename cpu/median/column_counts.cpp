#include "cpu/median/column_counts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/median/column_counts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kDigits = ColumnCounts::kDigits;
constexpr hn::CappedTag<std::uint16_t, kDigits> kNarrow;
constexpr hn::CappedTag<std::uint32_t, kDigits> kWide;

/// From kDigits - digit on, it has a 1 for each running total that holds the digit.
constexpr auto kSteps = [] {
  std::array<std::uint16_t, 2 * kDigits> steps{};
  std::fill(steps.begin() + kDigits, steps.end(), 1);
  return steps;
}();

template <bool kAdds>
HWY_INLINE void countDigit(std::uint16_t* totals, Index digit) {
  for (Index lane = 0; lane < kDigits; lane += hn::MaxLanes(kNarrow)) {
    const auto before = hn::Load(kNarrow, totals + lane);
    const auto step = hn::LoadU(kNarrow, &kSteps[kDigits - digit + lane]);
    hn::Store(kAdds ? hn::Add(before, step) : hn::Sub(before, step), kNarrow, totals + lane);
  }
}

/// The children of node n are numbered from 16 n + 1.
template <bool kAdds>
HWY_INLINE void countBin(ColumnCounts::ColumnNode* root, Index columns, std::uint32_t bin) {
  if (bin == ColumnCounts::kNoBin) return;
  countDigit<kAdds>(root->data(), bin / (kDigits * kDigits));
  countDigit<kAdds>(root[(1 + bin / (kDigits * kDigits)) * columns].data(), bin / kDigits % kDigits);
  countDigit<kAdds>(root[(1 + kDigits + bin / kDigits) * columns].data(), bin % kDigits);
}

HWY_INLINE auto widened(const ColumnCounts::ColumnNode& node, Index lane) {
  return hn::PromoteTo(kWide, hn::Load(hn::Rebind<std::uint16_t, decltype(kWide)>(), &node[lane]));
}

HWY_INLINE const ColumnCounts::WindowNode& windowNode(ColumnCounts& counts, Index node, Index first) {
  const ColumnCounts::ColumnNode* columns = &counts.column_nodes[node * counts.columns];
  const Index before = counts.summed_from[node];
  const Index width = counts.width;
  ColumnCounts::WindowNode& window = counts.window_nodes[node];
  for (Index lane = 0; lane < kDigits; lane += hn::MaxLanes(kWide)) {
    auto sum = hn::Zero(kWide);
    if (2 * (first - before) < width) {
      sum = hn::Load(kWide, &window[lane]);
      for (Index x = before; x < first; ++x)
        sum = hn::Add(sum, hn::Sub(widened(columns[x + width], lane), widened(columns[x], lane)));
    } else {
      for (Index x = first; x < first + width; ++x) sum = hn::Add(sum, widened(columns[x], lane));
    }
    hn::Store(sum, kWide, &window[lane]);
  }
  counts.summed_from[node] = first;
  return window;
}

}  // namespace

void replaceBins(ColumnCounts& counts, const ColumnCounts::Bin* leaving, const ColumnCounts::Bin* entering) {
  ColumnCounts::ColumnNode* roots = counts.column_nodes.data();
  for (Index x = 0, columns = counts.columns; x < columns; ++x) {
    if (leaving != nullptr) countBin<false>(roots + x, columns, leaving[x]);
    countBin<true>(roots + x, columns, entering[x]);
  }
}

std::uint32_t totalOfWindow(ColumnCounts& counts, Index first) {
  return windowNode(counts, 0, first).back();
}

ColumnCounts::Found findInWindow(ColumnCounts& counts, Index first, std::uint32_t rank) {
  constexpr hn::RebindToSigned<decltype(kWide)> kSigned;
  Index node = 0;
  while (node < ColumnCounts::kNodes) {
    const ColumnCounts::WindowNode& totals = windowNode(counts, node, first);
    Index digit = kDigits;
    for (Index lane = 0; lane < kDigits; lane += hn::MaxLanes(kWide)) {
      const auto some = hn::BitCast(kSigned, hn::Load(kWide, &totals[lane]));
      digit -= hn::CountTrue(kSigned, hn::Gt(some, hn::Set(kSigned, static_cast<std::int32_t>(rank))));
    }
    rank -= digit == 0 ? 0 : totals[digit - 1];
    node = kDigits * node + 1 + digit;
  }
  return {static_cast<ColumnCounts::Bin>(node - ColumnCounts::kNodes), rank};
}

}  // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(replaceBins);
HWY_EXPORT(totalOfWindow);
HWY_EXPORT(findInWindow);

ColumnCounts::ColumnCounts(Index column_count, Index window_width)
    : columns(column_count),
      width(window_width),
      column_nodes(kNodes * columns),
      window_nodes(kNodes),
      summed_from(kNodes, -width) {}

void ColumnCounts::clear() {
  std::ranges::fill(column_nodes, ColumnNode{});
}

void ColumnCounts::replace(const Bin* leaving, const Bin* entering) {
  HWY_DYNAMIC_DISPATCH(replaceBins)(*this, leaving, entering);
  std::ranges::fill(summed_from, -width);
}

std::uint32_t ColumnCounts::total(Index first) {
  return HWY_DYNAMIC_DISPATCH(totalOfWindow)(*this, first);
}

ColumnCounts::Found ColumnCounts::find(Index first, std::uint32_t rank) {
  return HWY_DYNAMIC_DISPATCH(findInWindow)(*this, first, rank);
}

}  // namespace lamina::cpu
#endif
