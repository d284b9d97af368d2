// What alignment and deconvolution do besides their Fourier transforms. Bound by memory.

#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/kernels/grid.h"
#include "ops/kernels/richardson_lucy.h"

namespace lamina::cpu {
namespace {

/// Where a strip begins, counted from the first voxel of `block`.
Zyx<Index> placeIn(const Block& block, const Strip& strip) {
  return {strip.z - block.box.z.begin, strip.y - block.box.y.begin, strip.x - block.box.x.begin};
}

/// Merges what `find` gives for each strip of the input, in an order that does not depend on the threads.
template <class Result, class Find>
Result reduceStrips(const Launch& launch, ThreadPool& threads, const Find& find) {
  const Box& box = launch.inputs[0].box;
  const Index rows = divideUp(Index{1} << 16, box.x.size());
  const Index bands = divideUp(box.y.size(), rows);
  std::vector<Result> parts(box.z.size() * bands);
  forEachTile(threads, launch.job, box, {1, rows, box.x.size()}, [&](const Box& tile) {
    Result part;
    forEachStrip(tile, [&](const Strip& strip) { part.merge(find(strip)); });
    parts[(tile.z.begin - box.z.begin) * bands + (tile.y.begin - box.y.begin) / rows] = part;
  });
  Result all;
  for (const Result& part : parts) all.merge(part);
  return all;
}

/// output = function(first input, second input), where the second is of type T.
template <class T, class Function>
void combineStrips(const Function& function, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    vectorised([function, count = strip.voxels, first = strip.in<float>(launch.inputs.front()),
                second = strip.in<T>(launch.inputs.back()), out = strip.in<float>(output)] {
      for (Index i = 0; i < count; ++i) out[i] = function(first[i], second[i]);
    });
  });
}

}  // namespace

void run(const Reindex& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  // A row stays with one thread, since it may be read as well as written.
  const Zyx<Index> tile_size = {1, divideUp(Index{1} << 16, output.box.x.size()), output.box.x.size()};
  forEachTile(threads, launch.job, output.box, tile_size, [&](const Box& tile) {
    forEachStrip(tile, [&](const Strip& strip) {
      const auto [z, y, x] = placeIn(output, strip);
      auto* out = strip.in<float>(output);
      if (kernel.sources.z[z] == Reindex::kNowhere || kernel.sources.y[y] == Reindex::kNowhere) {
        std::fill_n(out, strip.voxels, 0.0F);
        return;
      }
      const auto* in =
          input.hostPlane(input.box.z.begin + kernel.sources.z[z]).row<float>(kernel.sources.y[y]);
      const int* sources = &kernel.sources.x[x];
      for (Index i = 0; i < strip.voxels; ++i) out[i] = sources[i] == Reindex::kNowhere ? 0 : in[sources[i]];
    });
  });
}

void run(const SumWeighted& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  *kernel.sums = reduceStrips<WeightedSums>(launch, threads, [&](const Strip& strip) {
    const auto [z, y, x] = placeIn(input, strip);
    const float row_weight = kernel.weights.z[z] * kernel.weights.y[y];
    const auto* in = strip.in<float>(input);
    WeightedSums sums;
    for (Index i = 0; i < strip.voxels; ++i)
      sums.add(in[i], row_weight * kernel.weights.x[x + i], kernel.floor);
    return sums;
  });
}

void run(const ApplyWindow& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    const Zyx<Index> place = placeIn(output, strip);
    vectorised([count = strip.voxels, values = strip.in<float>(output), mean = kernel.mean,
                row_weight = kernel.weights.z[place.z] * kernel.weights.y[place.y],
                weights = &kernel.weights.x[place.x]] {
      for (Index i = 0; i < count; ++i)
        values[i] = ApplyWindow::apply(values[i], mean, row_weight * weights[i]);
    });
  });
}

void run(const FindPeak& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  *kernel.peak = reduceStrips<Peak>(launch, threads, [&](const Strip& strip) {
    const auto [z, y, x] = placeIn(input, strip);
    const Index first = (z * input.box.y.size() + y) * input.box.x.size() + x;
    const auto* in = strip.in<float>(input);
    Peak peak;
    for (Index i = 0; i < strip.voxels; ++i) peak.merge({in[i], first + i});
    return peak;
  });
}

void run(const Rectify& kernel, const Launch& launch, ThreadPool& threads) {
  combineStrips<float>([kernel](float value, float) { return kernel(value); }, launch, threads);
}

void run(const DivideImage& kernel, const Launch& launch, ThreadPool& threads) {
  visitKernelType(launch.inputs[1].type, [&]<class T>(T) { combineStrips<T>(kernel, launch, threads); });
}

void run(const CorrectEstimate& kernel, const Launch& launch, ThreadPool& threads) {
  combineStrips<float>(kernel, launch, threads);
}

void run(const Extrapolate& kernel, const Launch& launch, ThreadPool& threads) {
  combineStrips<float>(kernel, launch, threads);
}

}  // namespace lamina::cpu
