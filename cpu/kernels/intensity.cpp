// Strip by strip, within the first-level cache. Memory bounds all but Cast, whose samples go one at a time.

#include "ops/kernels/intensity.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

FiniteSum sumFiniteValues(const Block& input, const Box& tile) {
  // One for each place in a strip: the compiler does not vectorise a reduction of floats.
  StripValues sums{};
  StripValues counts{};
  forEachStrip(tile, [&](const Strip& strip) {
    StripValues values;
    widen(strip.in(input), input.type, strip.voxels, values.data());
    vectorised([count = strip.voxels, real = values.data(), sum = sums.data(), number = counts.data()] {
      for (Index i = 0; i < count; ++i) {
        FiniteSum place{sum[i], number[i]};
        place.add(real[i]);
        sum[i] = place.sum;
        number[i] = place.count;
      }
    });
  });
  FiniteSum total;
  for (Index i = 0; i < Strip::kMostVoxels; ++i) total.merge({sums[i], counts[i]});
  return total;
}

}  // namespace

void run(const Cast& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    const auto castFrom = [&](const auto* values) {
      visitType(output.type, [&]<class Out>(Out) {
        std::transform(values, values + strip.voxels, strip.in<Out>(output),
                       [kernel](auto value) { return Cast::store<Out>(kernel.load(value)); });
      });
    };
    if (input.type == SampleType::Int64) return castFrom(strip.in<std::int64_t>(input));
    if (input.type == SampleType::UInt64) return castFrom(strip.in<std::uint64_t>(input));
    StripValues reals;
    widen(strip.in(input), input.type, strip.voxels, reals.data());
    castFrom(reals.data());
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
