// The z pass writes a few slices of float at a time. The y pass reads those, or else the input, and writes a
// few rows that stay in the cache, where the x pass finds them. No voxel is computed twice, so the work is
// one multiply-add per weight, and those bound it.

#include "ops/kernels/convolve.h"
#include "cpu/host_memory.h"
#include "cpu/simd/samples.h"
#include "cpu/simd/weighted_sum.h"
#include "cpu/strips.h"
#include "ops/slab_pool.h"

namespace lamina::cpu {
namespace {

constexpr Index kSumsAtOnce = WeightedSum::kSumsAtOnce;
/// Multiply-adds in a tile: a fraction of a millisecond.
constexpr Index kTileWork = Index{1} << 21;
/// The result of the z pass should still be in the last-level cache when it is read.
constexpr Index kScratchVoxels = Index{1} << 21;

/// The columns of `input` that a filter reaches from `columns`, beginning where a block may.
Range reachedColumns(Range columns, Index radius, const Block& input) {
  return Range{columns.begin - roundUp(radius, kColumnAlignment), columns.end + radius}.within(input.box.x);
}

/// Column `x` of a row, or of the nearest row that the block has.
const std::byte* nearestRowAt(const Block& block, Index z, Index y, Index x) {
  return block.hostView<std::byte>().nearestRow(z, y) + (x - block.box.x.begin) * sampleBytes(block.type);
}

void filterAlongZ(const std::vector<float>& weights, const Block& input, const Block& output,
                  const Box& tile) {
  const Range slices = tile.z.grown(std::ssize(weights) / 2);
  std::vector<const std::byte*> rows(slices.size());
  std::vector<float*> sums(tile.z.size());
  for (Index y = tile.y.begin; y < tile.y.end; ++y) {
    for (Index i = 0; i < slices.size(); ++i)
      rows[i] = nearestRowAt(input, slices.begin + i, y, tile.x.begin);
    for (Index i = 0; i < tile.z.size(); ++i) {
      sums[i] = &output.hostView<float>().at(tile.z.begin + i, y, tile.x.begin);
    }
    compute({weights, rows.data(), input.type, sums, roundUp(tile.x.size(), kColumnAlignment)});
  }
}

/// Filters the rows of a tile along y and x.
class PlaneFilter {
 public:
  PlaneFilter(const Convolve& kernel, const Block& input, Range columns)
      : kernel_(kernel),
        input_(input),
        columns_(columns),
        reached_(reachedColumns(columns, kernel.radius().x, input)),
        margin_(roundUp(kernel.radius().x, kColumnAlignment)),
        line_floats_(roundUp(columns.size(), kColumnAlignment) + 2 * margin_),
        lines_((kSumsAtOnce + 1) * line_floats_ * Index{sizeof(float)}),
        rows_(std::max(kernel.weights.y.size() + kSumsAtOnce - 1, kernel.weights.x.size())) {}

  /// Writes at most kSumsAtOnce rows.
  void filter(Index z, Range rows, const Block& output) {
    filterAlongY(z, rows);
    for (Index i = 0; i < rows.size(); ++i) {
      filterAlongX(i, Strip{z, rows.begin + i, columns_.begin}.in(output), output.type);
    }
  }

 private:
  /// A line has a margin on both sides of the tile's columns.
  float* lineAt(Index line, Index x) const {
    return lines_.data<float>() + line * line_floats_ + margin_ + (x - columns_.begin);
  }

  void filterAlongY(Index z, Range rows) {
    const Range read = rows.grown(kernel_.radius().y);
    for (Index i = 0; i < read.size(); ++i)
      rows_[i] = nearestRowAt(input_, z, read.begin + i, reached_.begin);
    std::array<float*, kSumsAtOnce> sums{};
    for (Index i = 0; i < rows.size(); ++i) sums[i] = lineAt(i, reached_.begin);
    compute({kernel_.weights.y, rows_.data(), input_.type, std::span(sums).first(rows.size()),
             roundUp(reached_.size(), kColumnAlignment)});
  }

  void filterAlongX(Index line, std::byte* samples, SampleType type) {
    const Index radius = kernel_.radius().x;
    const Index padded = roundUp(columns_.size(), kColumnAlignment);
    std::fill(lineAt(line, columns_.begin - margin_), lineAt(line, reached_.begin),
              *lineAt(line, reached_.begin));
    std::fill(lineAt(line, reached_.end), lineAt(line, columns_.begin + padded + margin_),
              *lineAt(line, reached_.end - 1));
    // Each weight reads the line from one column further on.
    for (Index k = 0; k <= 2 * radius; ++k) {
      rows_[k] = reinterpret_cast<const std::byte*>(lineAt(line, columns_.begin - radius + k));
    }
    float* const result = lineAt(kSumsAtOnce, columns_.begin);
    compute({kernel_.weights.x, rows_.data(), SampleType::Float32, {&result, 1}, padded});
    narrow(result, padded, type, samples);
  }

  const Convolve& kernel_;
  const Block& input_;
  Range columns_;
  Range reached_;
  Index margin_;
  Index line_floats_;
  HostBuffer lines_;
  std::vector<const std::byte*> rows_;
};

void filterPlanes(const Convolve& kernel, const Block& input, const Block& output, const Job& job,
                  ThreadPool& threads) {
  const Index taps = std::ssize(kernel.weights.y) + std::ssize(kernel.weights.x);
  // Rows are cut only if they are very long, since the y pass is repeated in the margins of a cut.
  const Index columns =
      std::min(output.box.x.size(), roundUp(4096 + 16 * kernel.radius().x, kColumnAlignment));
  const Index rows = roundUp(divideUp(kTileWork, taps * columns), kSumsAtOnce);
  const Zyx<Index> tile_size{divideUp(rows, output.box.y.size()), rows, columns};
  forEachTile(threads, job, output.box, tile_size, [&](const Box& tile) {
    PlaneFilter plane(kernel, input, tile.x);
    for (Index z = tile.z.begin; z < tile.z.end; ++z) {
      for (Index y = tile.y.begin; y < tile.y.end; y += kSumsAtOnce) {
        plane.filter(z, Range{y, y + kSumsAtOnce}.within(tile.y), output);
      }
    }
  });
}

}  // namespace

void run(const Convolve& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  if (kernel.weights.z == std::vector{1.0F}) return filterPlanes(kernel, input, output, launch.job, threads);

  Box reached = output.box;
  reached.y = reached.y.grown(kernel.radius().y).within(input.box.y);
  reached.x = reachedColumns(reached.x, kernel.radius().x, input);
  const Index depth =
      std::min(reached.z.size(), roundUp(divideUp(kScratchVoxels, reached.slice(0).voxels()), kSumsAtOnce));
  const Block scratch = launch.pool.allocate({reached.withZ({0, depth}), SampleType::Float32});

  Zyx<Index> tile_size =
      tileOfAbout(divideUp(kTileWork, kSumsAtOnce * std::ssize(kernel.weights.z)), reached);
  tile_size.z *= kSumsAtOnce;
  for (Index z = reached.z.begin; z < reached.z.end; z += depth) {
    const Range slices = Range{z, z + depth}.within(reached.z);
    Block filtered = scratch.withZ({0, slices.size()});
    filtered.box.z = slices;
    forEachTile(threads, launch.job, filtered.box, tile_size,
                [&](const Box& tile) { filterAlongZ(kernel.weights.z, input, filtered, tile); });
    filterPlanes(kernel, filtered, output.withZ(slices), launch.job, threads);
  }
}

}  // namespace lamina::cpu
