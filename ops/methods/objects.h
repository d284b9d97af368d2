#pragma once

#include <cmath>

#include "ops/kernels/any_type.h"
#include "ops/kernels/objects.h"
#include "ops/methods/gather.h"
#include "ops/methods/neighbours.h"

// All are bound by the bytes of the labels where objects are sparse.
namespace lamina::methods {

template <class T, class Executor>
void markNonZero(Executor& executor, const Block& input, const Block& output) {
  const auto values = executor.template view<T>(input);
  const auto mask = executor.template view<std::uint8_t>(output);
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    const auto value = static_cast<double>(values.at(z, y, x));
    mask.at(z, y, x) = value < 0 || value > 0 ? 255 : 0;
  });
}

template <class Executor>
void run(Executor& executor, const NonZero& /*kernel*/, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  switch (input.type) {
    case SampleType::Float16:
      return markNonZero<Half>(executor, input, output);
    case SampleType::Float32:
      return markNonZero<float>(executor, input, output);
    case SampleType::Float64:
      return markNonZero<double>(executor, input, output);
    default:
      visitSize(input.type, [&]<class T>(T) { markNonZero<T>(executor, input, output); });
  }
}

LAMINA_HD std::uint32_t changedLabel(std::uint32_t label, const LabelChange* changes, Index count) {
  if (label == 0) return 0;
  // Labels mostly run from 1 without a gap.
  if (label <= count && changes[label - 1].from == label) return changes[label - 1].to;
  Index low = 0;
  for (Index high = count; low < high;) {
    const Index middle = (low + high) / 2;
    if (changes[middle].from < label) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && changes[low].from == label ? changes[low].to : label;
}

template <class Executor>
void run(Executor& executor, const Relabel& kernel, const Launch& launch) {
  const auto from = executor.template view<std::uint32_t>(launch.inputs[0]);
  const auto to = executor.template view<std::uint32_t>(launch.outputs[0]);
  const LabelChange* changes = executor.send(kernel.changes);
  const Index count = std::ssize(kernel.changes);
  executor.forEach(inGroups(to.box, 4), [=] LAMINA_TASK(Index z, Index y, Index group) {
    Lanes<std::uint32_t> lanes = lanesAt(from, z, y, group);
    for (std::uint32_t& label : lanes.at) label = changedLabel(label, changes, count);
    lanesAt(to, z, y, group) = lanes;
  });
}

/// The weights of the directions in which a voxel has another label next to it, or none.
LAMINA_HD std::uint32_t boundaryAt(const StackView<std::uint32_t>& labels, Index z, Index y, Index x,
                                   const std::array<std::uint32_t, kMiddleNeighbour>& weights) {
  return Neighbours<std::uint32_t>(labels, z, y, x).specialised([&](const Neighbours<std::uint32_t>& around) {
    const std::uint32_t own = around[kMiddleNeighbour];
    std::uint32_t boundary = 0;
    LAMINA_UNROLL
    for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
      boundary += around[neighbour] != own || !around.has(neighbour) ? weights[neighbour] : 0;
    }
    return boundary;
  });
}

template <class Executor>
void run(Executor& executor, const MeasureShapes& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const auto labels = executor.template view<std::uint32_t>(input);
  const auto weights = kernel.weights;
  gatherByKey(
      executor, input.box.withZ(kernel.z), *kernel.found,
      [=] LAMINA_TASK(Index z, Index y, Index x) { return labels.at(z, y, x) != 0; },
      [=] LAMINA_TASK(Index z, Index y, Index x, Tally<MeasureShapes::Shape> & tally) {
        const std::uint32_t label = labels.at(z, y, x);
        const std::uint32_t boundary = boundaryAt(labels, z, y, x, weights);
        MeasureShapes::Shape& sums = tally[label];
        sums.totals[MeasureShapes::kVoxels] += 1;
        sums.totals[MeasureShapes::kBoundary] += boundary;
        const Zyx<std::uint32_t> at{static_cast<std::uint32_t>(z), static_cast<std::uint32_t>(y),
                                    static_cast<std::uint32_t>(x)};
        LAMINA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
          sums.totals[MeasureShapes::kFirstMoments + axis] += at[axis];
          sums.totals[MeasureShapes::kSquares + axis] += std::uint64_t{at[axis]} * at[axis];
          sums.totals[MeasureShapes::kProducts + axis] +=
              std::uint64_t{at[(axis + 1) % 3]} * at[(axis + 2) % 3];
          sums.raise(MeasureShapes::kLast + axis, at[axis]);
          sums.raise(MeasureShapes::kFirst + axis, ~at[axis]);
        }
      });
}

/// A value as MeasureIntensities sums it.
struct ScaledValue {
  int size_class = 0;
  std::int32_t whole = 0;
};

template <class T>
LAMINA_HD ScaledValue scaledValue(T value) {
  if constexpr (std::is_integral_v<T>) {
    return {0, value};
  } else {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const int exponent = static_cast<int>(bits >> 23 & 0xFF);
    // An infinity shows in the extremes.
    if (exponent == 0xFF) return {};
    const std::uint32_t digits = exponent == 0 ? (bits & 0x7FFFFF) << 1 : (bits & 0x7FFFFF) | 0x800000;
    const auto magnitude = static_cast<std::int32_t>(digits << exponent % 8);
    return {exponent / 8, bits >> 31 != 0 ? -magnitude : magnitude};
  }
}

template <class T, class Executor>
void sumIntensities(Executor& executor, const MeasureIntensities& kernel, const Block& input,
                    const Block& grey) {
  const auto labels = executor.template view<std::uint32_t>(input);
  const auto values = executor.template view<T>(grey);
  gatherByKey(
      executor, input.box, *kernel.found,
      [=] LAMINA_TASK(Index z, Index y, Index x) { return labels.at(z, y, x) != 0; },
      [=] LAMINA_TASK(Index z, Index y, Index x, Tally<MeasureIntensities::Intensity> & tally) {
        const T value = values.at(z, y, x);
        if (isNanSample(value)) return;
        const ScaledValue scaled = scaledValue(value);
        const auto square = static_cast<std::uint64_t>(std::int64_t{scaled.whole} * scaled.whole);
        MeasureIntensities::Intensity& sums =
            tally[std::uint64_t{labels.at(z, y, x)} * MeasureIntensities::kClasses + scaled.size_class];
        sums.totals[MeasureIntensities::kCount] += 1;
        sums.totals[MeasureIntensities::kSum] += static_cast<std::uint64_t>(std::int64_t{scaled.whole});
        sums.totals[MeasureIntensities::kSquaresHigh] += square >> MeasureIntensities::kLowBits;
        sums.totals[MeasureIntensities::kSquaresLow] += square & ((1U << MeasureIntensities::kLowBits) - 1);
        sums.raise(MeasureIntensities::kGreatest, orderedBits(value));
        sums.raise(MeasureIntensities::kLeast, ~orderedBits(value));
      });
}

template <class Executor>
void run(Executor& executor, const MeasureIntensities& kernel, const Launch& launch) {
  const Block& grey = launch.inputs[1];
  visitKernelType(grey.type,
                  [&]<class T>(T) { sumIntensities<T>(executor, kernel, launch.inputs[0], grey); });
}

}  // namespace lamina::methods
