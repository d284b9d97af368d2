// A thread makes a whole table, or blends a few rows. Counting and the look-ups are scalar, and bound it; the
// entries and the blending are vectorised.

#include "ops/kernels/clahe.h"

#include <numeric>

#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

template <class T>
std::vector<int> countTile(const StackView<const T>& input, const TileWindow& window, const GreyBins bins,
                           const Zyx<Index>& tile) {
  std::vector<int> counts(bins.stored);
  const auto count = [&](T value) {
    if (GreyBins::counts(value)) ++counts[bins.slotOf(value)];
  };
  const Range columns{tile.x * window.x.tile_size, (tile.x + 1) * window.x.tile_size};
  const Index inside = std::clamp<Index>(window.x.length, columns.begin, columns.end);
  const Index origin = input.box.x.begin;
  for (Index y = tile.y * window.y.tile_size; y < (tile.y + 1) * window.y.tile_size; ++y) {
    const T* row = input.row(tile.z, window.y.mirrored(y));
    for (Index x = columns.begin; x < inside; ++x) count(row[x - origin]);
    for (Index x = inside; x < columns.end; ++x) count(row[window.x.mirrored(x) - origin]);
  }
  return counts;
}

void tabulate(std::vector<int> counts, double clip, const GreyBins& bins, std::uint16_t* table) {
  const int voxels = std::accumulate(counts.begin(), counts.end(), 0);
  const int limit = ClippedHistogram::limitFor(clip, voxels, bins);
  int kept = 0;
  for (int& count : counts) count = kept += std::min(count, limit);
  vectorised([histogram = ClippedHistogram(voxels, kept, bins), bins, table, sums = counts.data()] {
    for (int slot = 0; slot < bins.stored; ++slot)
      table[slot] = histogram.entry(bins.first + slot, sums[slot]);
  });
}

/// The columns of a part of the output, in runs that blend the same tiles.
struct BlendedColumns {
  struct Run {
    Range columns{};
    TileAxis::Blend tiles{};
  };

  std::vector<Run> runs;
  std::vector<float> weights;

  BlendedColumns(const TileAxis& axis, Range columns) : weights(columns.size()) {
    for (Index i = 0; i < columns.size(); ++i) {
      const TileAxis::Blend blend = axis.blendAt(columns.begin + i);
      if (i == 0 || runs.back().tiles.first != blend.first || runs.back().tiles.second != blend.second) {
        runs.push_back({{i, i}, blend});
      }
      ++runs.back().columns.end;
      weights[i] = blend.weight;
    }
  }
};

template <class T>
void equaliseRows(const EqualiseTiles& kernel, const Launch& launch, const Box& part) {
  const Block& output = launch.outputs[0];
  const Index z = part.z.begin;
  const BlendedColumns blended(kernel.window.x, part.x);
  const auto table = [&](int row, int column) {
    return launch.inputs[1].hostView<const std::uint16_t>().row(z, kernel.window.tableOf(row, column));
  };
  std::vector<float> values(part.x.size());
  for (Index y = part.y.begin; y < part.y.end; ++y) {
    const Strip start{z, y, part.x.begin};
    const TileAxis::Blend down = kernel.window.y.blendAt(y);
    for (const BlendedColumns::Run& run : blended.runs) {
      const EqualiseTiles::Tables tables = {
          table(down.first, run.tiles.first), table(down.first, run.tiles.second),
          table(down.second, run.tiles.first), table(down.second, run.tiles.second)};
      vectorised([tables, down, columns = run.columns, bins = kernel.bins[z - output.box.z.begin],
                  in = start.in<T>(launch.inputs[0]), across = blended.weights.data(), out = values.data()] {
        for (Index i = columns.begin; i < columns.end; ++i) {
          out[i] = EqualiseTiles::apply(in[i], bins, tables, down.weight, across[i]);
        }
      });
    }
    narrow(values.data(), part.x.size(), output.type, start.in(output));
  }
}

}  // namespace

void run(const TabulateTiles& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& tables = launch.outputs[0];
  const TileWindow& window = kernel.window;
  forEachTile(
      threads, launch.job, {0, 0, tables.box.z, window.rows, window.columns}, {1, 1, 1}, [&](const Box& box) {
        const Zyx<Index> tile = box.origin();
        const GreyBins& bins = kernel.bins[tile.z - tables.box.z.begin];
        tabulate(visitKernelType(
                     input.type,
                     [&]<class T>(T) { return countTile(input.hostView<const T>(), window, bins, tile); }),
                 kernel.clip, bins,
                 tables.hostView<std::uint16_t>().row(tile.z, window.tableOf(tile.y, tile.x)));
      });
}

void run(const EqualiseTiles& kernel, const Launch& launch, ThreadPool& threads) {
  Box written = launch.outputs[0].box;
  written.x = kernel.columns;
  visitKernelType(launch.inputs[0].type, [&]<class T>(T) {
    forEachTile(threads, launch.job, written, {1, 64, 1024},
                [&](const Box& part) { equaliseRows<T>(kernel, launch, part); });
  });
}

}  // namespace lamina::cpu
