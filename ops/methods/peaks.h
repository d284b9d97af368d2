#pragma once

#include <cmath>

#include "core/error.h"
#include "ops/kernels/objects.h"
#include "ops/kernels/peaks.h"
#include "ops/methods/gather.h"
#include "ops/methods/neighbours.h"

// A watershed without a queue: each voxel chooses its way up by itself, and then follows the choices. So the
// result does not depend on the order of the work. Reading the 26 neighbours of the foreground bounds it.
namespace lamina::methods {

/// In place of a neighbour, for the background.
inline constexpr std::uint8_t kNoWay = 255;

LAMINA_HD float heightOf(float value) {
  return std::isnan(value) ? -HUGE_VALF : value;
}

/// Writes the neighbour that each voxel climbs to, which for a peak is itself, and clears the labels but for
/// the exits. Gives the number of foreground voxels.
template <class Executor>
Index chooseWays(Executor& executor, const FindBasins& kernel, const Block& landscape,
                 const Block& foreground, const Block& choices, const Block& output) {
  const Zyx<double> spacing = kernel.spacing;
  const Range slices = kernel.z;
  std::array<float, 27> nearness{};
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const Zyx<Index> step = stepTo(neighbour);
    if (neighbour == kMiddleNeighbour || (step.z != 0 && spacing.z == 0)) continue;
    nearness[neighbour] = static_cast<float>(
        spacing.x / std::hypot(step.z * spacing.z, step.y * spacing.y, step.x * spacing.x));
  }
  const auto heights = executor.template view<float>(landscape);
  const auto mask = executor.template view<std::uint8_t>(foreground);
  const auto ways = executor.template view<std::uint8_t>(choices);
  const auto labels = executor.template view<std::uint32_t>(output);
  return executor.sum(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    const bool is_exit = !slices.contains(z);
    labels.at(z, y, x) = is_exit ? FindBasins::exitTo(y * labels.box.x.end + x, z >= slices.end) : 0;
    ways.at(z, y, x) = kNoWay;
    if (is_exit || mask.at(z, y, x) == 0) return 0;
    const Neighbours<float> around(heights, z, y, x);
    const Neighbours<std::uint8_t> ground(mask, z, y, x);
    const float own = heightOf(around[kMiddleNeighbour]);
    int way = kMiddleNeighbour;
    float steepest = -1;
    LAMINA_UNROLL
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const float height = heightOf(around[neighbour]);
      const float slope = height == own ? 0 : (height - own) * nearness[neighbour];
      const bool is_higher = neighbour < kMiddleNeighbour ? height >= own : height > own;
      if (ground[neighbour] != 0 && is_higher && slope > steepest && nearness[neighbour] != 0 &&
          around.has(neighbour)) {
        steepest = slope;
        way = neighbour;
      }
    }
    ways.at(z, y, x) = static_cast<std::uint8_t>(way);
    return 1;
  });
}

template <class Executor>
std::vector<Summit> listPeaks(Executor& executor, const Block& landscape, const Block& choices) {
  const auto heights = executor.template view<float>(landscape);
  const auto ways = executor.template view<std::uint8_t>(choices);
  std::vector<Keyed<FindBasins::Height>> found;
  gatherByKey(
      executor, choices.box, found,
      [=] LAMINA_TASK(Index z, Index y, Index x) { return ways.at(z, y, x) == kMiddleNeighbour; },
      [=] LAMINA_TASK(Index z, Index y, Index x, Tally<FindBasins::Height> & tally) {
        tally[keyOfVoxel(z, y, x, ways.box)].raise(0, orderedBits(heightOf(heights.at(z, y, x))));
      });
  mergeByKey(found);
  if (found.size() >= FindBasins::kFirstExit) throw Error("There are too many peaks to number.");
  std::vector<Summit> peaks;
  peaks.reserve(found.size());
  for (const auto& [key, sums] : found)
    peaks.push_back({voxelOfKey(key, choices.box), fromOrderedBits(sums.maxima[0])});
  return peaks;
}

template <class Executor>
void followWays(Executor& executor, const std::vector<Summit>& found, const Block& choices,
                const Block& output) {
  const auto ways = executor.template view<std::uint8_t>(choices);
  const auto labels = executor.template view<std::uint32_t>(output);
  const Summit* peaks = executor.send(std::span(found));
  executor.forEach(std::ssize(found), [=] LAMINA_TASK(Index i) {
    labels.at(peaks[i].at.z, peaks[i].at.y, peaks[i].at.x) = static_cast<std::uint32_t>(i + 1);
  });
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    if (ways.at(z, y, x) == kNoWay) return;
    // Any voxel on the way that has its label already saves the rest of the climb.
    std::uint32_t label = 0;
    for (Zyx<Index> at{z, y, x}; label == 0; label = loadShared(labels.at(at.z, at.y, at.x))) {
      const Zyx<Index> step = stepTo(ways.at(at.z, at.y, at.x));
      at = {at.z + step.z, at.y + step.y, at.x + step.x};
    }
    storeShared(labels.at(z, y, x), label);
  });
}

template <class Executor>
void run(Executor& executor, const FindPasses& kernel, const Launch& launch) {
  const Block& landscape = launch.inputs[0];
  const Block& basins = launch.inputs[1];
  const auto heights = executor.template view<float>(landscape);
  const auto labels = executor.template view<std::uint32_t>(basins);
  const bool across_slices = kernel.across_slices;
  gatherByKey(
      executor, basins.box.withZ(kernel.z), *kernel.found,
      [=] LAMINA_TASK(Index z, Index y, Index x) { return labels.at(z, y, x) != 0; },
      [=] LAMINA_TASK(Index z, Index y, Index x, Tally<FindBasins::Height> & tally) {
        const Neighbours<std::uint32_t> around(labels, z, y, x);
        const std::uint64_t own = around[kMiddleNeighbour];
        // Beyond the border, a neighbour is another neighbour or the voxel itself.
        std::uint32_t others = 0;
        LAMINA_UNROLL
        for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
          others |= (around[neighbour] != 0 && around[neighbour] != own ? 1U : 0U) << neighbour;
        }
        for (others &= across_slices ? ~0U : ~0U << 9; others != 0; others &= others - 1) {
          const Zyx<Index> step = stepTo(lowestBit(others));
          const std::uint64_t other = labels.nearest(z + step.z, y + step.y, x + step.x);
          const float height = std::fmin(heightOf(heights.at(z, y, x)),
                                         heightOf(heights.nearest(z + step.z, y + step.y, x + step.x)));
          tally[own < other ? own << 32 | other : other << 32 | own].raise(0, orderedBits(height));
        }
      });
}

template <class Executor>
void run(Executor& executor, const FindBasins& kernel, const Launch& launch) {
  const Block& heights = launch.inputs[0];
  const Block& mask = launch.inputs[1];
  const Block& output = launch.outputs[0];
  const Block ways = executor.allocate({output.box, SampleType::UInt8});
  Basins& basins = *kernel.found;
  basins.voxels = chooseWays(executor, kernel, heights, mask, ways, output);
  basins.peaks = listPeaks(executor, heights, ways);
  followWays(executor, basins.peaks, ways, output);
}

/// Whether a voxel is below all of its neighbours, and not merely the first of a level stretch.
LAMINA_HD bool isPit(const StackView<float>& values, Index z, Index y, Index x, bool across_slices) {
  const float own = values.at(z, y, x);
  bool has_wall = false;
  for (int neighbour = across_slices ? 0 : 9; neighbour < (across_slices ? 27 : 18); ++neighbour) {
    const Zyx<Index> step = stepTo(neighbour);
    if (!isInside(values.box, z + step.z, y + step.y, x + step.x)) continue;
    const float other = values.at(z + step.z, y + step.y, x + step.x);
    if (neighbour < kMiddleNeighbour ? other <= own : other < own) return false;
    has_wall = has_wall || other > own;
  }
  return has_wall;
}

template <class Executor>
void run(Executor& executor, const FindPits& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const auto values = executor.template view<float>(input);
  const float level = kernel.level;
  const bool across_slices = kernel.across_slices;
  gatherByKey(
      executor, input.box.withZ(kernel.z), *kernel.found,
      [=] LAMINA_TASK(Index z, Index y, Index x) { return values.at(z, y, x) < level; },
      [=] LAMINA_TASK(Index z, Index y, Index x, Tally<FindPits::Pit> & tally) {
        if (!isPit(values, z, y, x, across_slices)) return;
        const float own = values.at(z, y, x);
        FindPits::Pit& pit = tally[keyOfVoxel(z, y, x, values.box)];
        pit.raise(0, orderedBits(own));
        LAMINA_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
          Zyx<Index> step{};
          step[axis] = axis > 0 || across_slices ? 1 : 0;
          float offset = 0;
          if (isInside(values.box, z - step.z, y - step.y, x - step.x) &&
              isInside(values.box, z + step.z, y + step.y, x + step.x)) {
            const float before = values.at(z - step.z, y - step.y, x - step.x) - own;
            const float after = values.at(z + step.z, y + step.y, x + step.x) - own;
            if (before + after > 0 && before + after < HUGE_VALF)
              offset = (before - after) / (before + after) / 2;
          }
          pit.raise(1 + axis, orderedBits(offset));
        }
      });
}

}  // namespace lamina::methods
