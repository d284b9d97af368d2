// The rows of a line of blocks are summed column by column, in vectors, and then each block's columns are.

#include "ops/kernels/block_mean.h"
#include "cpu/simd/for_type.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

template <class T>
void averageBlocks(const BlockMean& kernel, const Block& input, const Block& output, const Box& tile) {
  const Zyx<Index> factor = kernel.factor;
  std::vector<BlockSum<T>> column_sums(tile.x.size() * factor.x);
  BlockSum<T>* sums = column_sums.data();
  forEachStrip(tile, [&](const Strip& strip) {
    const Index columns = strip.voxels * factor.x;
    std::fill_n(sums, columns, BlockSum<T>{});
    for (Index z = strip.z * factor.z; z < (strip.z + 1) * factor.z; ++z) {
      for (Index y = strip.y * factor.y; y < (strip.y + 1) * factor.y; ++y) {
        vectorisedFor<T>([=, row = &input.hostView<const T>().at(z, y, strip.x * factor.x)] {
          for (Index i = 0; i < columns; ++i) sums[i].add(row[i]);
        });
      }
    }
    vectorisedFor<T>([=, count = strip.voxels, voxels = kernel.voxels(), means = strip.in<T>(output)] {
      for (Index i = 0; i < count; ++i) {
        BlockSum<T> block = sums[i * factor.x];
        for (Index x = 1; x < factor.x; ++x) block.merge(sums[i * factor.x + x]);
        means[i] = block.mean(voxels);
      }
    });
  });
}

}  // namespace

void run(const BlockMean& kernel, const Launch& launch, ThreadPool& threads) {
  constexpr Index kInputVoxelsPerTile = Index{1} << 17;
  const Block& output = launch.outputs[0];
  const auto average = visitType(output.type, []<class T>(T) { return &averageBlocks<T>; });
  forEachTile(threads, launch.job, output.box,
              tileOfAbout(divideUp(kInputVoxelsPerTile, kernel.voxels()), output.box),
              [&](const Box& tile) { average(kernel, launch.inputs[0], output, tile); });
}

}  // namespace lamina::cpu
