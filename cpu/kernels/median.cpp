// Chooses between the two methods of cpu/median. Both are exact, so the choice never shows in a result.

#include <cmath>
#include <optional>

#include "cpu/median/network_median.h"
#include "cpu/median/sliding_median.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/kernels/median.h"

namespace lamina::cpu {
namespace {

/// A network for the footprint, if it is the faster way.
std::optional<NetworkMedian> fasterNetwork(const Footprint& footprint, const Block& output) {
  // Beyond this, a network outgrows the cache.
  constexpr Index kMostVoxels = 1400;
  if (footprint.voxels() > kMostVoxels) return std::nullopt;
  NetworkMedian network(footprint, output.type, output.box.size());
  const int lanes = std::max(1, vectorBytes() / sampleBytes(output.type));
  const double network_cycles = 2.5 * network.exchangesPerVoxel() / lanes;
  const double sliding_cycles = (isFloat(output.type) ? 150 : 50) + 8.0 * std::ssize(footprint.runs);
  if (network_cycles > sliding_cycles) return std::nullopt;
  return network;
}

bool holdsNan(const Block& input, const Box& box) {
  if (!isFloat(input.type)) return false;
  int found = 0;
  forEachStrip(box, [&](const Strip& strip) {
    vectorised([&found, count = strip.voxels, values = strip.in<float>(input)] {
      for (Index i = 0; i < count; ++i) found |= std::isnan(values[i]) ? 1 : 0;
    });
  });
  return found != 0;
}

}  // namespace

void run(const Median& kernel, const Launch& launch, ThreadPool& threads) {
  const Footprint& footprint = kernel.footprint;
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const std::optional<NetworkMedian> network = fasterNetwork(footprint, output);

  Zyx<Index> tile_size{1, 32, std::max<Index>(256, 8 * footprint.radius.x)};
  if (network) tile_size = {1, roundUp(32, network->rows()), roundUp(1024, network->columns())};
  // Small slices go several to a tile.
  tile_size.z = std::max<Index>(1, tile_size.y / output.box.y.size() * (tile_size.x / output.box.x.size()));

  forEachTile(threads, launch.job, output.box, tile_size, [&](const Box& tile) {
    if (network && !holdsNan(input, reachOf(footprint, tile, input))) {
      network->filter(input, output, tile);
    } else {
      slideMedian(footprint, input, output, tile, launch.job);
    }
  });
}

}  // namespace lamina::cpu
