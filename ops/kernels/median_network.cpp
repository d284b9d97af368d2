// The taps that all rows share are sorted once, and those too low or too high to be any row's median are
// dropped. Then the rows are split in two, each half merges in the further taps that it shares, and so on
// down to single rows. It is the idea of Adams's separable networks (2021), along one axis and for any
// footprint. Merges are Batcher's, and exchanges that no median depends on are removed at the end.

#include "ops/kernels/median_network.h"

#include <map>

namespace lamina {
namespace {

/// y, z and x: in this order, the taps of a row of the input lie together.
using Tap = std::array<int, 3>;
/// Ascending.
using Taps = std::vector<Tap>;
/// A tap or the result of an exchange. Each is written once, until slots are given out.
using Wire = std::uint32_t;
/// In the order of their values.
using Wires = std::vector<Wire>;

class NetworkBuilder {
 public:
  NetworkBuilder(const Footprint& footprint, int rows) : runs_(footprint.runs), voxels_(footprint.voxels()) {
    std::ranges::stable_sort(runs_, {}, &Footprint::Run::dy);
    for (int row = 0; row < rows; ++row) {
      for (const Tap& tap : sharedTaps(row, row + 1)) {
        if (!sorted_.try_emplace({tap}, Wires{wires_}).second) continue;
        network_.taps.push_back({tap[1], tap[0], tap[2]});
        ++wires_;
      }
    }
    select(0, rows, {}, {}, voxels_ / 2);
  }

  MedianNetwork finish() && {
    giveOutSlots();
    return std::move(network_);
  }

 private:
  /// The taps in the footprint of every row from `begin` up to `end`.
  Taps sharedTaps(int begin, int end) const {
    if (end - begin > 1) {
      Taps shared;
      const int middle = (begin + end) / 2;
      std::ranges::set_intersection(sharedTaps(begin, middle), sharedTaps(middle, end),
                                    std::back_inserter(shared));
      return shared;
    }
    Taps taps;
    for (const auto& [dz, dy, half_width] : runs_) {
      for (int dx = -half_width; dx <= half_width; ++dx) taps.push_back({begin + dy, dz, dx});
    }
    return taps;
  }

  /// `candidates` are what is left of the taps `seen`, and the median has `rank` among them and the unseen.
  void select(int begin, int end, const Taps& seen, Wires candidates, Index rank) {
    const Taps shared = sharedTaps(begin, end);
    Taps added;
    std::ranges::set_difference(shared, seen, std::back_inserter(added));
    candidates = merge(candidates, sort(added));

    const Index unseen = voxels_ - std::ssize(shared);
    const Range kept = Range{rank - unseen, rank + 1}.within({0, std::ssize(candidates)});
    candidates = Wires(candidates.begin() + kept.begin, candidates.begin() + kept.end);
    if (end - begin == 1) return network_.medians.push_back(candidates.front());
    const int middle = (begin + end) / 2;
    select(begin, middle, shared, candidates, rank - kept.begin);
    select(middle, end, shared, candidates, rank - kept.begin);
  }

  /// Halves along y, then z, then x, so that the same parts come up again and are sorted only once.
  Wires sort(const Taps& taps) {
    if (taps.empty()) return {};
    if (const auto known = sorted_.find(taps); known != sorted_.end()) return known->second;
    int axis = 0;
    while (taps.front()[axis] == taps.back()[axis]) ++axis;
    const int twice_middle = taps.front()[axis] + taps.back()[axis];
    const auto split =
        std::ranges::partition_point(taps, [&](const Tap& tap) { return 2 * tap[axis] < twice_middle; });
    const Wires first = sort({taps.begin(), split});
    const Wires second = sort({split, taps.end()});
    return sorted_[taps] = merge(first, second);
  }

  Wires merge(const Wires& first, const Wires& second) {
    Wires merged = first;
    merged.insert(merged.end(), second.begin(), second.end());
    if (first.empty() || second.empty()) return merged;
    if (merged.size() == 2) {
      exchange(merged[0], merged[1]);
      return merged;
    }
    const Wires evens = merge(everyOther(first, 0), everyOther(second, 0));
    const Wires odds = merge(everyOther(first, 1), everyOther(second, 1));
    merged.clear();
    for (std::size_t i = 0; i < evens.size(); ++i) {
      merged.push_back(evens[i]);
      if (i < odds.size()) merged.push_back(odds[i]);
    }
    for (std::size_t i = 1; i + 1 < merged.size(); i += 2) exchange(merged[i], merged[i + 1]);
    return merged;
  }

  static Wires everyOther(const Wires& wires, std::size_t start) {
    Wires some;
    some.reserve(wires.size() / 2 + 1);
    for (std::size_t i = start; i < wires.size(); i += 2) some.push_back(wires[i]);
    return some;
  }

  void exchange(Wire& lesser, Wire& greater) {
    network_.exchanges.push_back({lesser, greater, wires_, wires_ + 1});
    lesser = wires_++;
    greater = wires_++;
  }

  /// Going backwards, a wire takes a slot where it is last read and gives it up where it is written.
  void giveOutSlots() {
    constexpr std::uint32_t kUnread = ~0U;
    const auto taps = static_cast<std::uint32_t>(network_.taps.size());
    // The first slot takes the results that nothing reads.
    network_.slots = 1;
    std::vector<std::uint32_t> places(wires_, kUnread);
    std::vector<std::uint32_t> vacant;
    const auto read = [&](Wire wire) {
      if (wire < taps) return wire;
      if (places[wire] == kUnread) {
        if (vacant.empty()) vacant.push_back(taps + network_.slots++);
        places[wire] = vacant.back();
        vacant.pop_back();
      }
      return places[wire];
    };
    const auto write = [&](Wire wire) {
      return places[wire] == kUnread ? taps : vacant.emplace_back(places[wire]);
    };

    for (std::uint32_t& median : network_.medians) median = read(median);
    std::vector<Exchange> needed;
    for (auto step = network_.exchanges.rbegin(); step != network_.exchanges.rend(); ++step) {
      if (places[step->lesser] == kUnread && places[step->greater] == kUnread) continue;
      const std::uint32_t lesser = write(step->lesser);
      const std::uint32_t greater = write(step->greater);
      needed.push_back({read(step->first), read(step->second), lesser, greater});
    }
    network_.exchanges.assign(needed.rbegin(), needed.rend());
  }

  /// Ordered by dy, then dz.
  std::vector<Footprint::Run> runs_;
  Index voxels_;
  MedianNetwork network_;
  Wire wires_ = 0;
  std::map<Taps, Wires> sorted_;
};

}  // namespace

MedianNetwork buildMedianNetwork(const Footprint& footprint, int rows) {
  return NetworkBuilder(footprint, rows).finish();
}

}  // namespace lamina
