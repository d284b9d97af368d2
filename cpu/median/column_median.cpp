// Perreault and Hebert's method, for boxes. Each column has a histogram of the box's face in z and y. A step
// down changes one voxel of it for each slice, and a step along x adds one histogram and takes one away. So
// the cost grows with the z radius alone.
//
// Where a tile has more values than a histogram has bins, its voxels are sorted and a bin stands for a
// stretch of them. The median is then found by walking along its stretch.

#include "cpu/median/column_median.h"

#include <numeric>
#include <optional>

#include "cpu/median/column_counts.h"
#include "cpu/median/sliding_median.h"
#include "cpu/median/sorted_voxels.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

using Bin = ColumnCounts::Bin;

/// The place of a sorted voxel has this many bits for each axis.
constexpr int kPlaceBits = 10;
constexpr Index kPlaces = Index{1} << kPlaceBits;
constexpr Index kColumnTileSide = 128;

Zyx<Index> offsetsOf(KeyedVoxel voxel) {
  const std::uint32_t place = placeOfVoxel(voxel);
  return {place >> 2 * kPlaceBits, place >> kPlaceBits & (kPlaces - 1), place & (kPlaces - 1)};
}

/// How often each index of an axis lies in a window that moves along it. Edges repeat.
class AxisWeights {
 public:
  AxisWeights(Range held, Index radius) : held_(held), radius_(radius) {}

  void centreOn(Index centre) {
    std::fill_n(weights_.begin(), held_.size(), 0);
    for (Index index = centre - radius_; index <= centre + radius_; ++index) ++of(index);
  }
  void stepOnFrom(Index centre) {
    --of(centre - radius_);
    ++of(centre + radius_ + 1);
  }
  Index operator[](Index offset) const { return weights_[offset]; }

 private:
  int& of(Index index) { return weights_[StackView<int>::nearestIn(held_, index) - held_.begin]; }

  Range held_;
  Index radius_;
  std::array<int, kPlaces> weights_{};
};

/// The bins of a box of voxels. Its rows are as wide as `columns`, with their edges repeated.
class BinnedBox {
 public:
  template <class T>
  BinnedBox(const StackView<T>& in, const Box& box, Range columns)
      : box_(box),
        columns_(columns),
        bins_(box.z.size() * box.y.size() * columns.size(), ColumnCounts::kNoBin) {
    if (!binByValue(in)) binByRank(sortedVoxels(in, box, {kPlaces * kPlaces, kPlaces, 1}));
    forEachRow([&](Index z, Index y) {
      Bin* const first = heldPart(z, y);
      Bin* const last = first + box.x.size() - 1;
      std::fill(first - (box.x.begin - columns.begin), first, *first);
      std::fill_n(last + 1, columns.end - box.x.end, *last);
    });
  }

  const Bin* nearestRow(Index z, Index y) const {
    return &bins_[rowStart(StackView<Bin>::nearestIn(box_.z, z), StackView<Bin>::nearestIn(box_.y, y))];
  }

  /// The key of a value of the window that has these weights.
  std::uint32_t keyOf(ColumnCounts::Found found, const Zyx<AxisWeights>& weights) const {
    if (starts_.empty()) return least_key_ + found.bin;
    const KeyedVoxel* voxel = &sorted_[starts_[found.bin]];
    if (keyOfVoxel(*voxel) == keyOfVoxel(sorted_[starts_[found.bin + 1] - 1])) return keyOfVoxel(*voxel);
    for (Index rank = found.rank;; ++voxel) {
      const auto [z, y, x] = offsetsOf(*voxel);
      rank -= weights.z[z] * weights.y[y] * weights.x[x];
      if (rank < 0) return keyOfVoxel(*voxel);
    }
  }

 private:
  Index rowStart(Index z, Index y) const {
    return ((z - box_.z.begin) * box_.y.size() + y - box_.y.begin) * columns_.size();
  }
  Bin* heldPart(Index z, Index y) { return &bins_[rowStart(z, y) + box_.x.begin - columns_.begin]; }

  void forEachRow(const std::function<void(Index z, Index y)>& visit) const {
    for (Index z = box_.z.begin; z < box_.z.end; ++z) {
      for (Index y = box_.y.begin; y < box_.y.end; ++y) visit(z, y);
    }
  }

  /// Says whether the values are integers, and few enough.
  template <class T>
  bool binByValue(const StackView<T>& in) {
    if constexpr (std::is_integral_v<T>) {
      const Index width = box_.x.size();
      T least = std::numeric_limits<T>::max();
      T greatest = std::numeric_limits<T>::lowest();
      forEachRow([&](Index z, Index y) {
        const T* row = &in.at(z, y, box_.x.begin);
        least = std::accumulate(row, row + width, least, [](T a, T b) { return std::min(a, b); });
        greatest = std::accumulate(row, row + width, greatest, [](T a, T b) { return std::max(a, b); });
      });
      if (greatest - least >= ColumnCounts::kBins) return false;
      least_key_ = toKey(least);
      forEachRow([&](Index z, Index y) {
        const T* row = &in.at(z, y, box_.x.begin);
        std::transform(row, row + width, heldPart(z, y), [least](T value) { return value - least; });
      });
    }
    return std::is_integral_v<T>;
  }

  /// A bin has either one value, or no more voxels than its quota. Any two in a row have more than that.
  void binByRank(std::vector<KeyedVoxel> sorted) {
    sorted_ = std::move(sorted);
    const Index count = std::ssize(sorted_);
    const Index quota = divideUp(count, ColumnCounts::kBins / 2 - 1);
    starts_ = {0};
    for (Index first = 0, last = 0; first < count; first = last) {
      while (last < count && keyOfVoxel(sorted_[last]) == keyOfVoxel(sorted_[first])) ++last;
      if (first > 0 && last - starts_.back() > quota) starts_.push_back(first);
      for (Index i = first; i < last; ++i) {
        const auto [z, y, x] = offsetsOf(sorted_[i]);
        heldPart(box_.z.begin + z, box_.y.begin + y)[x] = static_cast<Bin>(starts_.size() - 1);
      }
    }
    starts_.push_back(count);
  }

  Box box_;
  Range columns_;
  std::vector<Bin> bins_;
  /// That of the first bin, where each value has its own.
  std::uint32_t least_key_ = 0;
  /// Otherwise these, and where each bin begins among them.
  std::vector<KeyedVoxel> sorted_;
  std::vector<Index> starts_;
};

template <class T>
void filterTileByColumns(const Footprint& footprint, const Launch& launch, const Box& tile) {
  const Zyx<Index>& radius = footprint.radius;
  const Box reach = reachOf(footprint, tile, launch.inputs[0]);
  const Range columns = tile.x.grown(radius.x);
  const BinnedBox binned(launch.inputs[0].hostView<T>(), reach, columns);
  ColumnCounts counts(columns.size(), 2 * radius.x + 1);
  Zyx<AxisWeights> weights{{reach.z, radius.z}, {reach.y, radius.y}, {reach.x, radius.x}};

  const auto medianAt = [&, voxels = footprint.voxels()](Index first) -> T {
    const auto ranked = [&](Index rank) {
      return fromKey<T>(binned.keyOf(counts.find(first, rank), weights));
    };
    if constexpr (std::is_integral_v<T>) {
      return ranked(voxels / 2);
    } else {
      return medianOfNumbers(counts.total(first), ranked);
    }
  };
  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    if (z > tile.z.begin) counts.clear();
    weights.z.centreOn(z);
    // The first rows only fill the histograms.
    for (Index y = tile.y.begin - 2 * radius.y; y < tile.y.end; ++y) {
      launch.job.throwIfStopped();
      for (Index slice = z - radius.z; slice <= z + radius.z; ++slice) {
        counts.replace(y > tile.y.begin ? binned.nearestRow(slice, y - radius.y - 1) : nullptr,
                       binned.nearestRow(slice, y + radius.y));
      }
      if (y < tile.y.begin) continue;
      weights.y.centreOn(y);
      weights.x.centreOn(tile.x.begin);
      T* const out = &launch.outputs[0].hostView<T>().at(z, y, tile.x.begin);
      for (Index x = 0; x < tile.x.size(); ++x) {
        out[x] = medianAt(x);
        weights.x.stepOnFrom(tile.x.begin + x);
      }
    }
  }
}

}  // namespace

bool suitsColumns(const Footprint& footprint) {
  const auto [z, y, x] = footprint.radius;
  return footprint.isBox() && std::ssize(footprint.runs) <= ColumnCounts::kMostInColumn &&
         kColumnTileSide + 2 * std::max({z, y, x}) <= kPlaces;
}

void filterByColumns(const Footprint& footprint, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  const Zyx<Index>& radius = footprint.radius;
  // The slices of a tile share the sorting, but make the walks longer.
  const Zyx<Index> size{std::clamp<Index>(radius.z, 1, 8), kColumnTileSide, kColumnTileSide};
  Index tile_bytes = sizeof(KeyedVoxel) + sizeof(Bin);
  for (int axis = 0; axis < 3; ++axis)
    tile_bytes *= std::min(size[axis] + 2 * radius[axis], launch.inputs[0].box.size()[axis]);
  // This memory is outside the budget, so fewer threads work on the largest boxes.
  constexpr Index kMostBytes = Index{512} << 20;
  std::optional<ThreadPool> fewer;
  if (tile_bytes * threads.size() > kMostBytes) fewer.emplace(std::max<int>(1, kMostBytes / tile_bytes));
  forEachTile(fewer ? *fewer : threads, launch.job, output.box, size, [&](const Box& tile) {
    visitKernelType(output.type, [&]<class T>(T) { filterTileByColumns<T>(footprint, launch, tile); });
  });
}

}  // namespace lamina::cpu
