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

/// Folds a strip of the input into the state. With `first`, the state starts there.
using StripFolder = void (*)(const Block& input, const Strip& strip, const Block& state, bool first);

template <Fold kFold, class T>
void foldExtreme(const Block& input, const Strip& strip, const Block& state, bool first) {
  const T* values = strip.in<T>(input);
  T* kept = strip.inSlice(state.box.z.begin).in<T>(state);
  if (first) std::copy_n(values, strip.voxels, kept);
  vectorisedFor<T>([=, count = strip.voxels] {
    for (Index i = 0; i < count; ++i) kept[i] = extremeOf<kFold>(kept[i], values[i]);
  });
}

void foldMoments(const Block& input, const Strip& strip, const Block& state, bool first) {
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

StripFolder folderFor(Fold fold, SampleType type) {
  if (fold == Fold::Moments) return foldMoments;
  return visitType(type, [fold]<class T>(T) -> StripFolder {
    return fold == Fold::Max ? foldExtreme<Fold::Max, T> : foldExtreme<Fold::Min, T>;
  });
}

}  // namespace

void run(const FoldProjection& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kTileVoxels = Index{1} << 13;
  const Block& input = launch.inputs[0];
  const Block& state = launch.outputs[0];
  const StripFolder fold = folderFor(kernel.fold, input.type);
  const Box plane = state.box.slice(0);
  forEachTile(threads, launch.job, plane, tileOfAbout(kTileVoxels, plane), [&](const Box& tile) {
    forEachStrip(tile.withZ(input.box.z), [&](const Strip& strip) {
      fold(input, strip, state, kernel.first && strip.z == input.box.z.begin);
    });
  });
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
