// Chooses among the methods of cpu/median. All are exact, so the choice never shows in a result.

#include <cmath>
#include <optional>

#include "cpu/median/column_median.h"
#include "cpu/median/compiled_median.h"
#include "cpu/median/network_median.h"
#include "cpu/median/sliding_median.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/kernels/median.h"

namespace lamina::cpu {
namespace {

// What a method takes for a voxel, in cycles.

double slidingCycles(const Footprint& footprint, SampleType type) {
  return (isFloat(type) ? 150 : 50) + 8.0 * std::ssize(footprint.runs);
}

double columnCycles(const Footprint& footprint, SampleType type) {
  if (!suitsColumns(footprint)) return HUGE_VAL;
  // It counts in vectors of 32 bytes.
  const double vectors = std::max(1, 32 / std::max(2, vectorBytes()));
  return (isFloat(type) ? 300 : 100) + vectors * (20 + 20.0 * (2 * footprint.radius.z + 1));
}

/// A network to interpret, if it takes fewer cycles than the other methods.
std::optional<NetworkMedian> fasterNetwork(const Footprint& footprint, const Block& output, double cycles) {
  // Beyond this, a network outgrows the cache.
  constexpr Index kMostVoxels = 1400;
  if (footprint.voxels() > kMostVoxels) return std::nullopt;
  NetworkMedian network(footprint, output.type, output.box.size());
  const int lanes = std::max(1, vectorBytes() / sampleBytes(output.type));
  if (5.5 * network.exchangesPerVoxel() / lanes > cycles) return std::nullopt;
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
  const double by_sliding = slidingCycles(footprint, output.type);
  const double by_columns = columnCycles(footprint, output.type);
  std::optional<CompiledMedian> compiled;
  if (output.box.y.size() >= CompiledMedian::kRows) compiled = CompiledMedian::find(footprint, output.type);
  std::optional<NetworkMedian> network;
  if (!compiled) network = fasterNetwork(footprint, output, std::min(by_sliding, by_columns));
  if (!compiled && !network && by_columns < by_sliding) return filterByColumns(footprint, launch, threads);

  Zyx<Index> tile_size{1, 32, std::max<Index>(256, 8 * footprint.radius.x)};
  if (compiled) tile_size = {1, 64, 2048};
  if (network) tile_size = {1, roundUp(32, network->rows()), roundUp(1024, network->columns())};
  // Small slices go several to a tile.
  tile_size.z = std::max<Index>(1, tile_size.y / output.box.y.size() * (tile_size.x / output.box.x.size()));

  forEachTile(threads, launch.job, output.box, tile_size, [&](const Box& tile) {
    if ((!compiled && !network) || holdsNan(input, reachOf(footprint, tile, input))) {
      slideMedian(footprint, input, output, tile, launch.job);
    } else if (compiled) {
      compiled->filter(input, output, tile);
    } else if (network) {
      network->filter(input, output, tile);
    }
  });
}

}  // namespace lamina::cpu
