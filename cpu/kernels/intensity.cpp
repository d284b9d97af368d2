// Strip by strip, within the first-level cache. Memory bounds all but Cast, whose samples go one at a time.

#include "ops/kernels/intensity.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

FiniteSum sumFiniteValues(const Block& input, const Box& tile) {
  // One for each place in a strip: the compiler does not vectorise a reduction of floats.
  std::array<FiniteSum, Strip::kMostVoxels> places{};
  forEachStrip(tile, [&](const Strip& strip) {
    StripValues values;
    widen(strip.in(input), input.type, strip.voxels, values.data());
    vectorised([count = strip.voxels, real = values.data(), sums = places.data()] {
      for (Index i = 0; i < count; ++i) sums[i].add(real[i]);
    });
  });
  FiniteSum total;
  for (const FiniteSum& place : places) total.merge(place);
  return total;
}

}  // namespace

void run(const Cast& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    std::array<Cast::Value, Strip::kMostVoxels> values;
    const Index count = strip.voxels;
    visitType(input.type, [&]<class In>(In) {
      const In* samples = strip.in<In>(input);
      for (Index i = 0; i < count; ++i) values[i] = kernel.load(samples[i]);
    });
    visitType(output.type, [&]<class Out>(Out) {
      Out* samples = strip.in<Out>(output);
      for (Index i = 0; i < count; ++i) samples[i] = Cast::store<Out>(values[i]);
    });
  });
}

void run(const FlatField& kernel, const Launch& launch, ThreadPool& threads) {
  const std::span<const Block> inputs = launch.inputs;
  const Block& output = launch.outputs[0];
  visitKernelType(inputs[0].type, [&]<class T>(T) {
    forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
      vectorised([kernel, count = strip.voxels, in = strip.in<T>(inputs[0]),
                  flat = strip.in<float>(inputs[1]), dark = strip.in<float>(inputs[2]),
                  out = strip.in<float>(output)] {
        for (Index i = 0; i < count; ++i) out[i] = kernel.apply(in[i], flat[i], dark[i]);
      });
    });
  });
}

void run(const SumSlices& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kBandRows = 128;
  const Block& input = launch.inputs[0];
  const Box& box = input.box;
  const Index bands = divideUp(box.y.size(), kBandRows);
  std::vector<FiniteSum> sums(box.z.size() * bands);
  forEachTile(threads, launch.job, box, {1, kBandRows, box.x.size()}, [&](const Box& tile) {
    sums[(tile.z.begin - box.z.begin) * bands + (tile.y.begin - box.y.begin) / kBandRows] =
        sumFiniteValues(input, tile);
  });
  for (Index i = 0; i < std::ssize(sums); ++i) kernel.sums[i / bands].merge(sums[i]);
}

}  // namespace lamina::cpu
