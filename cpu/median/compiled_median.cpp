// The network reads the input and writes the output where they lie. Only the steps at the ends of a row go
// through copies. 3 x 3 is bound by memory, and the larger ones by their minima and maxima.

#include "cpu/median/compiled_median.h"

#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/median/compiled_median.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Word>
HWY_INLINE void exchange(Word first, Word second, Word& lesser, Word& greater) {
  lesser = hn::Min(first, second);
  greater = hn::Max(first, second);
}

#include "median_networks.inc"

/// Lanes of int32 hold the bits of floats. This puts them in the floats' order, with -0 before 0, and back.
template <class Lane, class Word>
HWY_INLINE Word reordered(Word word) {
  if constexpr (std::is_same_v<Lane, std::int32_t>) {
    const Word magnitude = hn::Set(hn::ScalableTag<Lane>(), std::numeric_limits<Lane>::max());
    return hn::Xor(word, hn::And(hn::BroadcastSignBit(word), magnitude));
  } else {
    return word;
  }
}

template <class Network, class Lane>
struct LineTaps {
  const std::byte* const* lines;
  Index x;

  template <int kDz, int kDy, int kDx>
  HWY_INLINE auto at() const {
    constexpr int kLine =
        (Network::kRadiusZ + kDz) * (Network::kRows + 2 * Network::kRadiusY) + Network::kRadiusY + kDy;
    const Lane* line = reinterpret_cast<const Lane*>(lines[kLine]);
    return reordered<Lane>(hn::LoadU(hn::ScalableTag<Lane>(), line + x + kDx));
  }
};

template <class Network, class Lane>
void runNetwork(const std::byte* const* lines, std::byte* const* medians, Index bytes) {
  constexpr hn::ScalableTag<Lane> kLanes;
  for (Index x = 0; x < bytes / Index{sizeof(Lane)}; x += hn::MaxLanes(kLanes)) {
    hn::Vec<decltype(kLanes)> found[Network::kRows];
    Network::select(LineTaps<Network, Lane>{lines, x}, found);
    for (int row = 0; row < Network::kRows; ++row)
      hn::StoreU(reordered<Lane>(found[row]), kLanes, reinterpret_cast<Lane*>(medians[row]) + x);
  }
}

template <std::size_t kIndex>
CompiledMedian::Run findFrom(const Footprint& footprint, SampleType type) {
  // Without vectors there is little to gain, and the build would take half as long again.
  if constexpr (kIndex == std::tuple_size_v<Networks> || (HWY_TARGET & (HWY_SCALAR | HWY_EMU128)) != 0) {
    return nullptr;
  } else {
    using Network = std::tuple_element_t<kIndex, Networks>;
    if (footprint.runs != Network::runs()) return findFrom<kIndex + 1>(footprint, type);
    if (type == SampleType::UInt8) return runNetwork<Network, std::uint8_t>;
    if (type == SampleType::UInt16) return runNetwork<Network, std::uint16_t>;
    return type == SampleType::Int16 ? runNetwork<Network, std::int16_t> : runNetwork<Network, std::int32_t>;
  }
}

CompiledMedian::Run findRun(const Footprint& footprint, SampleType type) {
  return findFrom<0>(footprint, type);
}

}  // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(findRun);

std::optional<CompiledMedian> CompiledMedian::find(const Footprint& footprint, SampleType type) {
  const Run run = HWY_DYNAMIC_DISPATCH(findRun)(footprint, type);
  if (run == nullptr) return std::nullopt;
  return CompiledMedian(footprint.radius, run);
}

template <class T>
void CompiledMedian::filterAs(const StackView<T>& in, const StackView<T>& out, const Box& tile) const {
  constexpr Index kStep = kStepBytes / sizeof(T);
  const Index height = kRows + 2 * radius_.y;
  const Index line_count = (2 * radius_.z + 1) * height;
  std::vector<const T*> rows(line_count);
  std::vector<const std::byte*> lines(line_count);
  std::array<std::byte*, kRows> medians{};
  // A step with a step's margin on either side, for each line and then for each row of medians.
  std::vector<std::array<T, 3 * kStep>> copies(line_count + kRows);
  const Range held = in.box.x;

  const auto runInPlace = [&](Index z, Index y, Range x) {
    for (Index i = 0; i < line_count; ++i)
      lines[i] = reinterpret_cast<const std::byte*>(rows[i] + (x.begin - held.begin));
    for (Index i = 0; i < kRows; ++i) medians[i] = reinterpret_cast<std::byte*>(&out.at(z, y + i, x.begin));
    run_(lines.data(), medians.data(), x.size() * sizeof(T));
  };
  const auto runOnCopies = [&](Index z, Range y, Range x) {
    const Range reached = x.grown(radius_.x);
    const Range inside = reached.within(held);
    for (Index i = 0; i < line_count; ++i) {
      T* const centre = &copies[i][kStep];
      std::copy_n(rows[i] + (inside.begin - held.begin), inside.size(), centre + (inside.begin - x.begin));
      for (Index at = reached.begin; at < inside.begin; ++at) centre[at - x.begin] = rows[i][0];
      for (Index at = inside.end; at < reached.end; ++at) centre[at - x.begin] = rows[i][held.size() - 1];
      lines[i] = reinterpret_cast<const std::byte*>(centre);
    }
    for (Index i = 0; i < kRows; ++i) medians[i] = reinterpret_cast<std::byte*>(&copies[line_count + i]);
    run_(lines.data(), medians.data(), kStepBytes);
    for (Index i = 0; i < y.size(); ++i)
      std::copy_n(copies[line_count + i].data(), x.size(), &out.at(z, y.begin + i, x.begin));
  };

  const Range clear_of_edges = held.grown(-radius_.x).within(tile.x);
  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    for (Index top = tile.y.begin; top < tile.y.end; top += kRows) {
      const Range y = Range{top, top + kRows}.within(tile.y);
      for (Index dz = -radius_.z, i = 0; dz <= radius_.z; ++dz) {
        for (Index dy = -radius_.y; dy < kRows + radius_.y; ++dy) rows[i++] = in.nearestRow(z + dz, top + dy);
      }
      for (Index x = tile.x.begin; x < tile.x.end;) {
        const bool clear = y.size() == kRows && clear_of_edges.contains(x);
        const Index steps = clear ? (clear_of_edges.end - x) / kStep : 0;
        if (steps > 0) {
          runInPlace(z, top, {x, x + steps * kStep});
        } else {
          runOnCopies(z, y, Range{x, x + kStep}.within(tile.x));
        }
        x += std::max<Index>(steps, 1) * kStep;
      }
    }
  }
}

void CompiledMedian::filter(const Block& input, const Block& output, const Box& tile) const {
  visitKernelType(input.type, [&]<class T>(T) { filterAs(input.hostView<T>(), output.hostView<T>(), tile); });
}

}  // namespace lamina::cpu
#endif
