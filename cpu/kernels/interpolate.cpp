// Whole rows are blended in vectors wherever they share their weights. Elsewhere the neighbours are gathered
// one by one, which bounds the speed, and then blended in vectors. Positions are worked out once for many
// rows.

#include "ops/kernels/interpolate.h"
#include "cpu/simd/for_type.h"
#include "cpu/strips.h"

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

/// The four neighbours of some voxels of a row, and their weights along the fast and the slow axis.
template <class T>
struct RotatedRun {
  static constexpr Index kMostVoxels = 64;

  std::array<std::array<T, kMostVoxels>, 4> corners;
  std::array<BlendWeight<T>, kMostVoxels> fast_weights;
  std::array<BlendWeight<T>, kMostVoxels> slow_weights;

  void setWeights(Index i, const Rotate::Source& source) {
    fast_weights[i] = static_cast<BlendWeight<T>>(source.fast.weight);
    slow_weights[i] = static_cast<BlendWeight<T>>(source.slow.weight);
  }
  void blendRows(const T* a, const T* b, const T* c, const T* d, Index count, T* out) const {
    vectorisedFor<T>([=, fast = fast_weights.data(), slow = slow_weights.data()] {
      for (Index i = 0; i < count; ++i) {
        out[i] = fromBlended<T>(blendSquare(a[i], b[i], c[i], d[i], fast[i], slow[i]));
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
  constexpr Index kRun = RotatedRun<T>::kMostVoxels;
  RotatedRun<T> run;
  forEachStrip(tile, [&](const Strip& strip) {
    const Zyx<Index> voxel{strip.z, strip.y, strip.x};
    const Rotate::Source source = kernel.source(voxel);
    if (!kernel.from.contains(source.slow.lower)) return;
    T* out = strip.in<T>(launch.outputs[0]);
    if (source.filled) return std::fill(out, out + strip.voxels, toSample<T>(kernel.fill));
    for (Index i = 0; i < kRun; ++i) run.setWeights(i, source);
    const auto [nearer, farther] = linesOf<T>(kernel, launch, voxel, source);
    for (Index x = 0; x < strip.voxels; x += kRun) {
      run.blendRows(nearer.lower(x), nearer.upper(x), farther.lower(x), farther.upper(x),
                    std::min(kRun, strip.voxels - x), out + x);
    }
  });
}

/// About z or y: the `count` voxels of a row from `first` on, and `rows` such rows along the axis.
template <class T>
void rotateAcrossRows(const Rotate& kernel, const Launch& launch, Zyx<Index> first, Index count, Index rows) {
  RotatedRun<T> run;
  std::array<std::array<LinePair<T>, 2>, RotatedRun<T>::kMostVoxels> lines;
  const T fill = toSample<T>(kernel.fill);
  const auto output = launch.outputs[0].hostView<T>();
  // Positions change steadily along a row, so the voxels that are to be blended lie side by side.
  Index blended = 0;
  Index left = 0;
  for (Zyx<Index> voxel = first; voxel.x < first.x + count; ++voxel.x) {
    const Rotate::Source source = kernel.source(voxel);
    if (!kernel.from.contains(source.slow.lower)) continue;
    if (source.filled) {
      for (Index row = 0; row < rows; ++row) {
        (kernel.axis == 0 ? output.at(voxel.z + row, voxel.y, voxel.x)
                          : output.at(voxel.z, voxel.y + row, voxel.x)) = fill;
      }
      continue;
    }
    if (blended == 0) left = voxel.x;
    run.setWeights(blended, source);
    lines[blended++] = linesOf<T>(kernel, launch, voxel, source);
  }

  auto& [a, b, c, d] = run.corners;
  for (Index row = 0; row < rows && blended > 0; ++row, ++first[kernel.axis]) {
    for (Index i = 0; i < blended; ++i) {
      const auto [nearer, farther] = lines[i];
      const std::array square = {*nearer.lower(row), *nearer.upper(row), *farther.lower(row),
                                 *farther.upper(row)};
      a[i] = square[0];
      b[i] = square[1];
      c[i] = square[2];
      d[i] = square[3];
    }
    run.blendRows(a.data(), b.data(), c.data(), d.data(), blended, &output.at(first.z, first.y, left));
  }
}

template <class T>
void rotateTile(const Rotate& kernel, const Launch& launch, const Box& tile) {
  if (kernel.axis == 2) return rotateRows<T>(kernel, launch, tile);
  const int slow_axis = kernel.axis == 0 ? 1 : 0;
  Zyx<Index> first = tile.origin();
  for (Index i = 0; i < tile.size()[slow_axis]; ++i, ++first[slow_axis]) {
    rotateAcrossRows<T>(kernel, launch, first, tile.x.size(), tile.size()[kernel.axis]);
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
  constexpr Index kRun = RotatedRun<float>::kMostVoxels;
  constexpr Zyx<Zyx<Index>> kTiles{{16, 32, kRun}, {16, 16, kRun}, {8, 16, Strip::kMostVoxels}};
  const auto rotate = visitType(launch.outputs[0].type, []<class T>(T) { return &rotateTile<T>; });
  forEachTile(threads, launch.job, kernel.part, kTiles[kernel.axis],
              [&](const Box& tile) { rotate(kernel, launch, tile); });
}

}  // namespace lamina::cpu
