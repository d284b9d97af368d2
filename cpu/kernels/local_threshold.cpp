// A tile's terms are laid out once, with their margin, so that along any axis the terms of a sum are a fixed
// stride apart. Whole sums slide, at two additions per voxel. Others take one addition per term, in vectors.

#include "ops/kernels/local_threshold.h"

#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// Row after row.
std::vector<double> termsOfBox(const SumAlong& kernel, const Block& input, const Box& box) {
  std::vector<double> terms(box.voxels());
  const Range held = box.x.within(input.box.x);
  double* row = terms.data();
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    for (Index y = box.y.begin; y < box.y.end; ++y, row += box.x.size()) {
      const Strip nearest{std::clamp(z, input.box.z.begin, input.box.z.end - 1),
                          std::clamp(y, input.box.y.begin, input.box.y.end - 1), held.begin};
      double* const first = row + (held.begin - box.x.begin);
      widen(nearest.in(input), input.type, held.size(), first);
      std::fill(row, first, *first);
      std::fill(first + held.size(), row + box.x.size(), first[held.size() - 1]);
    }
  }
  if (kernel.term != SumAlong::Term::Plain) {
    vectorised([kernel, values = std::span(terms)] {
      for (double& value : values) value = kernel.termOf(value);
    });
  }
  return terms;
}

void sumStrided(const double* terms, Index stride, Index width, std::span<double> sums) {
  vectorised([=] {
    std::copy_n(terms, sums.size(), sums.begin());
    for (Index k = 1; k < width; ++k) {
      for (Index i = 0; i < std::ssize(sums); ++i) sums[i] += terms[k * stride + i];
    }
  });
}

void sumTileAlongX(const SumAlong& kernel, const Block& input, const Block& output, const Box& tile) {
  const Index width = 2 * kernel.radius + 1;
  for (Index y = tile.y.begin; y < tile.y.end; ++y) {
    const std::vector<double> terms =
        termsOfBox(kernel, input, {0, 0, tile.z, {y, y + 1}, tile.x.grown(kernel.radius)});
    const std::span sums(&output.hostView<double>().at(tile.z.begin, y, tile.x.begin), tile.x.size());
    sumStrided(terms.data(), 1, width, kernel.whole ? sums.first(1) : sums);
    if (!kernel.whole) continue;
    double sum = sums[0];
    for (Index i = 1; i < std::ssize(sums); ++i) sums[i] = sum += terms[i - 1 + width] - terms[i - 1];
  }
}

void sumTileAcrossRows(const SumAlong& kernel, const Block& input, const Block& output, const Box& tile) {
  const Index width = 2 * kernel.radius + 1;
  const Index columns = tile.x.size();
  Box reach = tile;
  Range& along = kernel.axis == 0 ? reach.z : reach.y;
  along = along.grown(kernel.radius);
  const std::vector<double> terms = termsOfBox(kernel, input, reach);
  const double* before = nullptr;
  for (Index row = 0; row < tile.size()[kernel.axis]; ++row) {
    Zyx<Index> place = tile.origin();
    place[kernel.axis] += row;
    double* const sums = &output.hostView<double>().at(place.z, place.y, place.x);
    if (kernel.whole && before != nullptr) {
      vectorised([=, leaving = &terms[(row - 1) * columns]] {
        for (Index i = 0; i < columns; ++i) sums[i] = before[i] + leaving[width * columns + i] - leaving[i];
      });
    } else {
      sumStrided(&terms[row * columns], columns, width, std::span(sums, columns));
    }
    before = sums;
  }
}

}  // namespace

void run(const SumAlong& kernel, const Launch& launch, ThreadPool& threads) {
  const bool along_x = kernel.axis == 2;
  Zyx<Index> size{1, along_x ? 16 : 1, 128};
  size[kernel.axis] = std::max(along_x ? 2048 : 64, 2 * kernel.radius);
  forEachTile(threads, launch.job, launch.outputs[0].box, size, [&](const Box& tile) {
    (along_x ? sumTileAlongX : sumTileAcrossRows)(kernel, launch.inputs[0], launch.outputs[0], tile);
  });
}

void run(const CompareWithMean& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  StripValues whole_box;
  whole_box.fill(kernel.box_voxels);
  forEachStrip(threads, launch.job, launch.outputs[0].box, [&](const Strip& strip) {
    StripValues values;
    widen(strip.in(input), input.type, strip.voxels, values.data());
    vectorised([kernel, voxels = strip.voxels, in = values.data(), sums = strip.in<double>(launch.inputs[1]),
                counts = isFloat(input.type) ? strip.in<double>(launch.inputs[2]) : whole_box.data(),
                out = strip.in<std::uint8_t>(launch.outputs[0])] {
      for (Index i = 0; i < voxels; ++i) out[i] = kernel.apply(in[i], sums[i], counts[i]);
    });
  });
}

}  // namespace lamina::cpu
