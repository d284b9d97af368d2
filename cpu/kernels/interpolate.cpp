// Whole rows are blended in vectors wherever they share their weights. Elsewhere the neighbours are gathered
// one by one, which bounds the speed, and then blended in vectors. Positions are worked out once for many
// rows.

#include <hwy/cache_control.h>

#include <tuple>

#include "cpu/simd/for_type.h"
#include "cpu/strips.h"
#include "ops/kernels/interpolate.h"

namespace lamina::cpu {
namespace {

/// The tile is no wider than a strip.
template <class T>
void resampleTile(const Resample& kernel, const Block& input, const Block& output, const Box& tile) {
  using Weight = BlendWeight<T>;
  const Range reach = kernel.axes.x.reach(tile.x);
  const Index count = tile.x.size();
  std::array<std::pair<int, int>, Strip::kMostVoxels> columns;
  std::array<Weight, Strip::kMostVoxels> weights;
  for (Index i = 0; i < count; ++i) {
    const Straddle x = kernel.axes.x.source(tile.x.begin + i);
    columns[i] = {x.lower - reach.begin, x.upper - reach.begin};
    weights[i] = static_cast<Weight>(x.weight);
  }

  std::vector<Blended<T>> row(reach.size());
  std::array<Blended<T>, Strip::kMostVoxels> lefts;
  std::array<Blended<T>, Strip::kMostVoxels> rights;
  forEachStrip(tile, [&](const Strip& strip) {
    const Straddle z = kernel.axes.z.source(strip.z);
    const Straddle y = kernel.axes.y.source(strip.y);
    const auto rowAt = [&](Index slice, Index line) {
      return &input.hostView<const T>().at(slice, line, reach.begin);
    };
    vectorisedFor<T>([a = rowAt(z.lower, y.lower), b = rowAt(z.upper, y.lower), c = rowAt(z.lower, y.upper),
                      d = rowAt(z.upper, y.upper), in_z = static_cast<Weight>(z.weight),
                      in_y = static_cast<Weight>(y.weight), size = reach.size(), out = row.data()] {
      for (Index i = 0; i < size; ++i) out[i] = blendSquare(a[i], b[i], c[i], d[i], in_z, in_y);
    });
    for (Index i = 0; i < count; ++i) {
      lefts[i] = row[columns[i].first];
      rights[i] = row[columns[i].second];
    }
    vectorisedFor<T>([count, left = lefts.data(), right = rights.data(), in_x = weights.data(),
                      out = strip.in<T>(output)] {
      for (Index i = 0; i < count; ++i) out[i] = fromBlended<T>(blend(left[i], right[i], in_x[i]));
    });
  });
}

constexpr Index kRotatedRun = 64;

/// The weights of some voxels of a row along the fast and the slow axis.
template <class T>
struct RunWeights {
  std::array<BlendWeight<T>, kRotatedRun> fast;
  std::array<BlendWeight<T>, kRotatedRun> slow;

  void set(Index i, const Rotate::Source& source) {
    fast[i] = static_cast<BlendWeight<T>>(source.fast.weight);
    slow[i] = static_cast<BlendWeight<T>>(source.slow.weight);
  }
  void blendRows(const T* a, const T* b, const T* c, const T* d, Index count, T* out) const {
    vectorisedFor<T>([=, in_fast = fast.data(), in_slow = slow.data()] {
      for (Index i = 0; i < count; ++i) {
        out[i] = fromBlended<T>(blendSquare(a[i], b[i], c[i], d[i], in_fast[i], in_slow[i]));
      }
    });
  }
};

template <class T>
std::array<LinePair<T>, 2> linesOf(const Rotate& kernel, const Launch& launch, const Zyx<Index>& voxel,
                                   const Rotate::Source& source) {
  const auto before = launch.inputs[0].hostView<const T>();
  const auto slices = launch.inputs[1].hostView<const T>();
  return {LinePair<T>(kernel.axis, voxel, source.slow.lower, source.fast, before, slices),
          LinePair<T>(kernel.axis, voxel, source.slow.upper, source.fast, before, slices)};
}

/// About x, a row of the output comes from four rows of the input.
template <class T>
void rotateRows(const Rotate& kernel, const Launch& launch, const Box& tile) {
  RunWeights<T> weights;
  forEachStrip(tile, [&](const Strip& strip) {
    const Zyx<Index> voxel{strip.z, strip.y, strip.x};
    const Rotate::Source source = kernel.source(voxel);
    if (!kernel.from.contains(source.slow.lower)) return;
    T* out = strip.in<T>(launch.outputs[0]);
    if (source.filled) return std::fill(out, out + strip.voxels, toSample<T>(kernel.fill));
    for (Index i = 0; i < kRotatedRun; ++i) weights.set(i, source);
    const auto [nearer, farther] = linesOf<T>(kernel, launch, voxel, source);
    for (Index x = 0; x < strip.voxels; x += kRotatedRun) {
      weights.blendRows(nearer.lower(x), nearer.upper(x), farther.lower(x), farther.upper(x),
                        std::min(kRotatedRun, strip.voxels - x), out + x);
    }
  });
}

/// About z: where some voxels of a row come from, in samples from the start of any slice of the input.
template <class T>
class TurnedRun {
 public:
  TurnedRun(const Rotate& kernel, const Block& input, Index y, Range x) : y_(y), x_(x) {
    // Positions change steadily along a row, so what is blended has no gaps.
    const auto filled = [&](Index column) { return kernel.source({0, y, column}).filled; };
    blended_ = x;
    while (!blended_.empty() && filled(blended_.begin)) ++blended_.begin;
    while (!blended_.empty() && filled(blended_.end - 1)) --blended_.end;
    vectorisedFor<T>([this, kernel, y, blended = blended_, pitch = input.pitch_bytes / Index{sizeof(T)},
                      origin = input.box.origin()] {
      for (Index i = 0; i < blended.size(); ++i) {
        const Straddle slow =
            Straddle::of(kernel.slow.at(y, blended.begin + i), kernel.slow.length, kernel.nearest);
        const Straddle fast =
            Straddle::of(kernel.fast.at(y, blended.begin + i), kernel.fast.length, kernel.nearest);
        weights_.set(i, {slow, fast});
        above_[i] = (slow.lower - origin.y) * pitch + fast.lower - origin.x;
        below_[i] = (slow.upper - origin.y) * pitch + fast.lower - origin.x;
        across_[i] = static_cast<int>(fast.upper - fast.lower);
      }
    });
  }

  /// Asks for every few of its sources, since no hardware foresees reads that go aslant.
  void prefetch(const T* slice) const {
    for (Index i = 0; i < blended_.size(); i += 4) hwy::Prefetch(slice + below_[i]);
  }

  void write(const T* slice, T fill, const StackView<T>& output, Index z) const {
    const Index count = blended_.size();
    if (count < x_.size()) std::fill_n(&output.at(z, y_, x_.begin), x_.size(), fill);
    if (count == 0) return;
    std::array<std::array<T, kRotatedRun>, 4> corners;
    auto& [a, b, c, d] = corners;
    for (Index i = 0; i < count; ++i) {
      const T* above = slice + above_[i];
      const T* below = slice + below_[i];
      std::tie(a[i], b[i], c[i], d[i]) = std::tuple(*above, above[across_[i]], *below, below[across_[i]]);
    }
    weights_.blendRows(a.data(), b.data(), c.data(), d.data(), count, &output.at(z, y_, blended_.begin));
  }

 private:
  Index y_;
  Range x_;
  Range blended_;
  RunWeights<T> weights_{};
  std::array<Index, kRotatedRun> above_{};
  std::array<Index, kRotatedRun> below_{};
  std::array<int, kRotatedRun> across_{};
};

template <class T>
void turnSlices(const Rotate& kernel, const Launch& launch, const Box& tile) {
  const Block& input = launch.inputs[1];
  std::vector<TurnedRun<T>> runs;
  runs.reserve(tile.y.size());
  for (Index y = tile.y.begin; y < tile.y.end; ++y) runs.emplace_back(kernel, input, y, tile.x);
  const auto slices = input.hostView<const T>();
  const auto output = launch.outputs[0].hostView<T>();
  const T fill = toSample<T>(kernel.fill);
  for (Index z = tile.z.begin; z < tile.z.end; ++z) {
    for (const TurnedRun<T>& run : runs) {
      run.prefetch(slices.nearestRow(z + 1, input.box.y.begin));
      run.write(slices.row(z, input.box.y.begin), fill, output, z);
    }
  }
}

/// About y: where some voxels of a row come from, which also serves the rows below it.
template <class T>
class RotatedRun {
 public:
  RotatedRun(const Rotate& kernel, const Launch& launch, const Zyx<Index>& first, Index count)
      : first_(first) {
    // Positions change steadily along a row, so neither range has gaps.
    const auto extend = [](Range& range, Index x) { range = {range.empty() ? x : range.begin, x + 1}; };
    for (Zyx<Index> voxel = first; voxel.x < first.x + count; ++voxel.x) {
      const Rotate::Source source = kernel.source(voxel);
      if (!kernel.from.contains(source.slow.lower)) continue;
      extend(written_, voxel.x);
      if (source.filled) continue;
      weights_.set(blended_.size(), source);
      lines_[blended_.size()] = linesOf<T>(kernel, launch, voxel, source);
      extend(blended_, voxel.x);
    }
  }

  /// Writes the row that is `steps` further down.
  void write(const Rotate& kernel, Index steps, const StackView<T>& output) const {
    const Zyx<Index> row{first_.z, first_.y + steps, first_.x};
    if (written_ != blended_) {
      std::fill_n(&output.at(row.z, row.y, written_.begin), written_.size(), toSample<T>(kernel.fill));
    }
    const Index count = blended_.size();
    if (count == 0) return;
    std::array<std::array<T, kRotatedRun>, 4> corners;
    auto& [a, b, c, d] = corners;
    for (Index i = 0; i < count; ++i) {
      const auto& [nearer, farther] = lines_[i];
      std::tie(a[i], b[i], c[i], d[i]) = std::tuple(*nearer.lower(steps), *nearer.upper(steps),
                                                    *farther.lower(steps), *farther.upper(steps));
    }
    weights_.blendRows(a.data(), b.data(), c.data(), d.data(), count,
                       &output.at(row.z, row.y, blended_.begin));
  }

 private:
  Zyx<Index> first_;
  Range written_;
  Range blended_;
  RunWeights<T> weights_{};
  std::array<std::array<LinePair<T>, 2>, kRotatedRun> lines_;
};

/// One plane of the tile at a time, since its neighbours in others compete for the same places in the cache.
template <class T>
void rotateTile(const Rotate& kernel, const Launch& launch, const Box& tile) {
  if (kernel.axis == 2) return rotateRows<T>(kernel, launch, tile);
  if (kernel.axis == 0) return turnSlices<T>(kernel, launch, tile);
  std::vector<RotatedRun<T>> runs;
  runs.reserve(tile.z.size());
  for (Index z = tile.z.begin; z < tile.z.end; ++z)
    runs.emplace_back(kernel, launch, Zyx<Index>{z, tile.y.begin, tile.x.begin}, tile.x.size());
  const auto output = launch.outputs[0].hostView<T>();
  for (Index steps = 0; steps < tile.y.size(); ++steps) {
    for (const RotatedRun<T>& run : runs) run.write(kernel, steps, output);
  }
}

}  // namespace

void run(const Resample& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  const auto resample = visitType(output.type, []<class T>(T) { return &resampleTile<T>; });
  forEachTile(threads, launch.job, output.box, {1, 64, Strip::kMostVoxels},
              [&](const Box& tile) { resample(kernel, launch.inputs[0], output, tile); });
}

void run(const Rotate& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Zyx<Zyx<Index>> kTiles{{32, 16, kRotatedRun}, {8, 64, kRotatedRun}, {8, 16, Strip::kMostVoxels}};
  const auto rotate = visitType(launch.outputs[0].type, []<class T>(T) { return &rotateTile<T>; });
  forEachTile(threads, launch.job, kernel.part, kTiles[kernel.axis],
              [&](const Box& tile) { rotate(kernel, launch, tile); });
}

}  // namespace lamina::cpu
