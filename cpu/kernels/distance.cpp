// Lines across the rows are copied out a cache line's worth at a time, worked on there, and copied back.

#include "ops/methods/distance.h"
#include "cpu/executor.h"

namespace lamina::cpu {
namespace {

struct CopiedLine {
  float* values;

  float& operator()(int index) const { return values[index]; }
};

void spreadAcrossRows(const Block& input, const Block& block, bool along_z, float weight, double unit,
                      const Job& job, ThreadPool& threads) {
  constexpr Index kLines = kColumnAlignment;
  const StackView<float> squares = input.hostView<float>();
  const StackView<float> results = block.hostView<float>();
  const Index length = along_z ? block.box.z.size() : block.box.y.size();
  // An odd number of cache lines apart, so that the copies do not compete for one set of the cache.
  const Index stride = roundUp(length, 32) + 16;
  const Zyx<Index> size =
      along_z ? Zyx<Index>{length, 1, block.box.x.size()} : Zyx<Index>{1, length, 4 * kLines};
  forEachTile(threads, job, block.box, size, [&](const Box& tile) {
    std::vector<float> copies((kLines + 1) * stride);
    float* const spare = copies.data() + kLines * stride;
    for (Index x = tile.x.begin; x < tile.x.end; x += kLines) {
      const auto row = [&](const StackView<float>& view, Index i) {
        return &view.at(tile.z.begin + (along_z ? i : 0), tile.y.begin + (along_z ? 0 : i), x);
      };
      const Index lines = std::min(kLines, tile.x.end - x);
      for (Index i = 0; i < length; ++i) {
        const float* values = row(squares, i);
        for (Index line = 0; line < lines; ++line) copies[line * stride + i] = values[line];
      }
      for (Index line = 0; line < lines; ++line) {
        float* const values = copies.data() + line * stride;
        methods::spreadAlong(CopiedLine{values}, CopiedLine{spare}, static_cast<int>(length), weight, unit);
        std::copy_n(spare, length, values);
      }
      for (Index i = 0; i < length; ++i) {
        float* values = row(results, i);
        for (Index line = 0; line < lines; ++line) values[line] = copies[line * stride + i];
      }
    }
  });
}

}  // namespace

void run(const DistanceTransform& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  const methods::Metric metric(kernel.spacing);
  const bool has_depth = !kernel.unfinished && output.box.z.size() > 1 && metric.weights.z > 0;
  Executor executor(launch, threads);
  methods::squareDistancesAlongX(executor, launch.inputs[0], output, metric.weights.x);
  const double unit = has_depth || kernel.unfinished ? 0 : metric.unit;
  spreadAcrossRows(output, output, false, metric.weights.y, unit, launch.job, threads);
  if (has_depth) spreadAcrossRows(output, output, true, metric.weights.z, metric.unit, launch.job, threads);
}

void run(const FinishDistances& kernel, const Launch& launch, ThreadPool& threads) {
  const methods::Metric metric(kernel.spacing);
  spreadAcrossRows(launch.inputs[0], launch.outputs[0], true, metric.weights.z, metric.unit, launch.job,
                   threads);
}

}  // namespace lamina::cpu
