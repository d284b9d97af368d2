// Huang's method: a step along x takes one voxel of each run out of the histogram and puts one in, so the
// cost grows with the number of runs and not with that of voxels. An integer is its own bin. Floats are first
// replaced by their ranks within the tile.

#include "cpu/median/sliding_median.h"

#include "cpu/median/sorted_voxels.h"

namespace lamina::cpu {
namespace {

/// Counts in bins, with a cursor that stays near the median.
class RankedCounts {
 public:
  explicit RankedCounts(Index bins)
      : counts_(roundUp(bins, kGroupBins)), groups_(counts_.size() / kGroupBins) {}

  void add(std::uint32_t bin) {
    ++counts_[bin];
    ++groups_[bin / kGroupBins];
    below_ += bin < cursor_ ? 1 : 0;
  }
  void remove(std::uint32_t bin) {
    --counts_[bin];
    --groups_[bin / kGroupBins];
    below_ -= bin < cursor_ ? 1 : 0;
  }
  Index count(std::uint32_t bin) const { return counts_[bin]; }

  /// The bin of the value that has `rank` values before it.
  std::uint32_t find(Index rank) {
    while (below_ > rank) {
      const bool leap = cursor_ % kGroupBins == 0 && below_ - groups_[cursor_ / kGroupBins - 1] > rank;
      cursor_ -= leap ? kGroupBins : 1;
      below_ -= leap ? groups_[cursor_ / kGroupBins] : counts_[cursor_];
    }
    while (below_ + counts_[cursor_] <= rank) {
      const bool leap = cursor_ % kGroupBins == 0 && below_ + groups_[cursor_ / kGroupBins] <= rank;
      below_ += leap ? groups_[cursor_ / kGroupBins] : counts_[cursor_];
      cursor_ += leap ? kGroupBins : 1;
    }
    return cursor_;
  }

 private:
  static constexpr Index kGroupBins = 64;

  std::vector<std::uint32_t> counts_;
  /// The sums of kGroupBins counts, for crossing a gap quickly.
  std::vector<std::uint32_t> groups_;
  Index cursor_ = 0;
  /// The sum of the counts before the cursor.
  Index below_ = 0;
};

/// Calls `emit(z, y, x, counts)` for each voxel of `tile`, with the keys of its footprint counted.
template <class T, class Emit>
void slide(const Footprint& footprint, const StackView<T>& in, Index bins, const Box& tile, const Job& job,
           const Emit& emit) {
  struct Line {
    const T* row;
    Index half_width;
  };
  RankedCounts counts(bins);
  std::vector<Line> lines(footprint.runs.size());
  const Index last = in.box.x.size() - 1;
  const auto forEachKey = [&](Index centre, const auto& visit) {
    for (const auto [row, half_width] : lines) {
      for (Index i = centre - half_width; i <= centre + half_width; ++i)
        visit(toKey(row[std::clamp<Index>(i, 0, last)]));
    }
  };

  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      std::ranges::transform(footprint.runs, lines.begin(), [&](const Footprint::Run& run) {
        return Line{in.nearestRow(z + run.dz, y + run.dy), run.half_width};
      });
      Index centre = tile.x.begin - in.box.x.begin;
      forEachKey(centre, [&](std::uint32_t key) { counts.add(key); });
      emit(z, y, tile.x.begin, counts);
      for (Index x = tile.x.begin + 1; x < tile.x.end; ++x, ++centre) {
        job.throwIfStopped();
        for (const auto [row, half_width] : lines) {
          counts.remove(toKey(row[std::max<Index>(centre - half_width, 0)]));
          counts.add(toKey(row[std::min(centre + 1 + half_width, last)]));
        }
        emit(z, y, x, counts);
      }
      forEachKey(centre, [&](std::uint32_t key) { counts.remove(key); });
    }
  }
}

/// A box of floats as indices into a list of their distinct values. NaN has the index past the end.
class RankedFloats {
 public:
  RankedFloats(const StackView<float>& in, const Box& box) : box_(box), ranks_(box.voxels(), kUnranked) {
    const Index slice_voxels = box.slice(0).voxels();
    for (Index z = 0; z < box.z.size(); ++z)
      slices_.push_back(reinterpret_cast<std::byte*>(&ranks_[z * slice_voxels]));
    for (const KeyedVoxel voxel : sortedVoxels(in, box, {slice_voxels, box.x.size(), 1})) {
      if (keys_.empty() || keyOfVoxel(voxel) != keys_.back()) keys_.push_back(keyOfVoxel(voxel));
      ranks_[placeOfVoxel(voxel)] = nanRank() - 1;
    }
    std::ranges::replace(ranks_, kUnranked, nanRank());
  }

  StackView<std::uint32_t> view() const {
    return {slices_.data(), box_.x.size() * Index{sizeof(std::uint32_t)}, box_};
  }
  std::uint32_t nanRank() const { return static_cast<std::uint32_t>(keys_.size()); }
  float valueOf(std::uint32_t rank) const { return fromKey<float>(keys_[rank]); }

 private:
  static constexpr std::uint32_t kUnranked = ~0U;

  Box box_;
  std::vector<std::uint32_t> ranks_;
  std::vector<std::byte*> slices_;
  std::vector<std::uint32_t> keys_;
};

}  // namespace

void slideMedian(const Footprint& footprint, const Block& input, const Block& output, const Box& tile,
                 const Job& job) {
  const Index voxels = footprint.voxels();
  visitKernelType(input.type, [&]<class T>(T) {
    const StackView<T> out = output.hostView<T>();
    if constexpr (std::is_integral_v<T>) {
      slide(footprint, input.hostView<T>(), Index{1} << 8 * sizeof(T), tile, job,
            [&](Index z, Index y, Index x, RankedCounts& counts) {
              out.at(z, y, x) = fromKey<T>(counts.find(voxels / 2));
            });
    } else {
      const RankedFloats ranked(input.hostView<float>(), reachOf(footprint, tile, input));
      const auto medianOf = [&](RankedCounts& counts) {
        return medianOfNumbers(voxels - counts.count(ranked.nanRank()),
                               [&](Index rank) { return ranked.valueOf(counts.find(rank)); });
      };
      slide(footprint, ranked.view(), Index{ranked.nanRank()} + 1, tile, job,
            [&](Index z, Index y, Index x, RankedCounts& counts) { out.at(z, y, x) = medianOf(counts); });
    }
  });
}

Box reachOf(const Footprint& footprint, const Box& tile, const Block& input) {
  const Zyx<Index>& radius = footprint.radius;
  return {tile.t, tile.c, tile.z.grown(radius.z).within(input.box.z),
          tile.y.grown(radius.y).within(input.box.y), tile.x.grown(radius.x).within(input.box.x)};
}

}  // namespace lamina::cpu
