// Both gather voxel by voxel, and are bound by their operations.

#include "cpu/strips.h"
#include "ops/kernels/bricks.h"
#include "ops/kernels/section.h"

namespace lamina::cpu {

void run(const Section& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kSamplesPerTile = Index{1} << 15;
  const Block& output = launch.outputs[0];
  const auto state = launch.outputs.back().hostView<double>();
  const auto cut = [&](const Box& tile) {
    visitType(output.type, [&]<class T>(T) {
      const Section section = kernel;
      const auto before = launch.inputs[0].hostView<const T>();
      const auto slices = launch.inputs[1].hostView<const T>();
      const auto plane = output.hostView<T>();
      for (Index y = tile.y.begin; y < tile.y.end; ++y) {
        for (Index x = tile.x.begin; x < tile.x.end; ++x) section.cut(y, x, before, slices, plane, state);
      }
    });
  };
  forEachTile(threads, launch.job, output.box,
              tileOfAbout(divideUp(kSamplesPerTile, kernel.samples), output.box), cut);
}

void run(const FindBrickRanges& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  forEachTile(threads, launch.job, output.box, {1, 1, output.box.x.size()}, [&](const Box& row) {
    const auto find = [&]<class T>(T) {
      for (Index x = row.x.begin / 2; x < row.x.end / 2; ++x)
        kernel.find({row.z.begin, row.y.begin, x}, input.hostView<const T>(), output.hostView<float>());
    };
    input.type == SampleType::UInt32 ? find(std::uint32_t{}) : visitKernelType(input.type, find);
  });
}

}  // namespace lamina::cpu
