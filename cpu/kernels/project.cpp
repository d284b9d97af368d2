// A tile of the state stays in the cache while every slice is folded into it, so each voxel of the input
// crosses memory once.

#include "ops/kernels/project.h"
#include "cpu/simd/for_type.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// A strip of the four slices that hold Moments.
class MomentsStrip {
 public:
  MomentsStrip(const Block& state, const Strip& strip) {
    for (Index i = 0; i < Moments::kSlices; ++i)
      rows_[i] = strip.inSlice(state.box.z.begin + i).in<double>(state);
  }

  Moments get(Index i) const { return {rows_[0][i], rows_[1][i], rows_[2][i], rows_[3][i]}; }
  void set(Index i, const Moments& moments) const {
    rows_[0][i] = moments.count;
    rows_[1][i] = moments.pivot;
    rows_[2][i] = moments.sum;
    rows_[3][i] = moments.squares;
  }

 private:
  std::array<double*, Moments::kSlices> rows_{};
};

/// Folds all slices of a tile of the input into the state. With `first`, the state starts there.
using TileFolder = void (*)(const Block& input, const Box& tile, const Block& state, bool first);

/// Several slices at a time, since one stream of reads does not keep the memory busy.
template <Fold kFold, class T>
void foldExtreme(const Block& input, const Box& tile, const Block& state, bool first) {
  for (Index z = tile.z.begin; z < tile.z.end; z += 4) {
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      const Strip row{z, y, tile.x.begin, tile.x.size()};
      const auto after = [&](Index slices) {
        return row.inSlice(std::min(z + slices, tile.z.end - 1)).in<const T>(input);
      };
      T* kept = row.inSlice(state.box.z.begin).in<T>(state);
      if (first && z == tile.z.begin) std::copy_n(after(0), row.voxels, kept);
      vectorisedFor<T>([kept, count = row.voxels, a = after(0), b = after(1), c = after(2), d = after(3)] {
        for (Index i = 0; i < count; ++i) {
          const T two = extremeOf<kFold>(extremeOf<kFold>(kept[i], a[i]), b[i]);
          kept[i] = extremeOf<kFold>(extremeOf<kFold>(two, c[i]), d[i]);
        }
      });
    }
  }
}

void addToMoments(const Block& input, const Strip& strip, const Block& state, bool first) {
  const MomentsStrip kept(state, strip);
  for (Index i = 0; first && i < strip.voxels; ++i) kept.set(i, {});
  StripValues values;
  widen(strip.in(input), input.type, strip.voxels, values.data());
  vectorised([kept, count = strip.voxels, real = values.data()] {
    for (Index i = 0; i < count; ++i) {
      Moments moments = kept.get(i);
      moments.add(real[i]);
      kept.set(i, moments);
    }
  });
}

void foldMoments(const Block& input, const Box& tile, const Block& state, bool first) {
  forEachStrip(
      tile, [&](const Strip& strip) { addToMoments(input, strip, state, first && strip.z == tile.z.begin); });
}

TileFolder folderFor(Fold fold, SampleType type) {
  if (fold == Fold::Moments) return foldMoments;
  return visitType(type, [fold]<class T>(T) -> TileFolder {
    return fold == Fold::Max ? foldExtreme<Fold::Max, T> : foldExtreme<Fold::Min, T>;
  });
}

}  // namespace

void run(const FoldProjection& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kTileVoxels = Index{1} << 13;
  const Block& input = launch.inputs[0];
  const Block& state = launch.outputs[0];
  const TileFolder fold = folderFor(kernel.fold, input.type);
  const Box plane = state.box.slice(0);
  forEachTile(threads, launch.job, plane, tileOfAbout(kTileVoxels, plane),
              [&](const Box& tile) { fold(input, tile.withZ(input.box.z), state, kernel.first); });
}

void run(const FinishProjection& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    const MomentsStrip state(launch.inputs[0], strip);
    float* results = strip.in<float>(output);
    for (Index i = 0; i < strip.voxels; ++i) results[i] = kernel.apply(state.get(i));
  });
}

}  // namespace lamina::cpu
