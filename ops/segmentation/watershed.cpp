#include "ops/segmentation/watershed.h"

#include <numeric>

#include "ops/kernels/objects.h"

namespace lamina::steps {
namespace {

/// The highest way from one basin into another.
struct Pass {
  /// Places among the peaks.
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  float height = 0;
};

std::vector<Pass> highestPassesFirst(Workspace& work, const Block& heights, const Block& labels,
                                     bool across_slices) {
  std::vector<Keyed<FindBasins::Height>> found;
  work.run(FindPasses{labels.box.z, across_slices, &found}, {heights, labels}, {});
  mergeByKey(found);
  std::vector<Pass> passes;
  passes.reserve(found.size());
  for (const auto& [key, sums] : found) {
    passes.push_back({static_cast<std::uint32_t>(key >> 32) - 1, static_cast<std::uint32_t>(key) - 1,
                      fromOrderedBits(sums.maxima[0])});
  }
  std::ranges::stable_sort(passes, std::greater(), &Pass::height);
  return passes;
}

}  // namespace

Census floodFromPeaks(Workspace& work, const Block& heights, const Block& mask, const Zyx<double>& spacing,
                      const MergeRule& rule, const Block& labels) {
  Basins basins;
  work.run(FindBasins{labels.box.z, spacing, &basins}, {heights, mask}, {labels});
  const std::vector<Summit>& peaks = basins.peaks;

  // A region's root is its highest peak.
  std::vector<std::uint32_t> parents(peaks.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::uint32_t basin) {
    while (parents[basin] != basin) basin = parents[basin] = parents[parents[basin]];
    return basin;
  };
  for (const Pass& pass : highestPassesFirst(work, heights, labels, spacing.z != 0)) {
    auto [higher, lower] =
        std::pair<std::uint32_t, std::uint32_t>(std::minmax({root_of(pass.first), root_of(pass.second)}));
    if (peaks[higher].height < peaks[lower].height) std::swap(higher, lower);
    if (higher != lower && rule(peaks[higher], peaks[lower], pass.height)) parents[lower] = higher;
  }

  std::vector<LabelChange> changes(peaks.size());
  std::uint32_t objects = 0;
  for (std::uint32_t basin = 0; basin < peaks.size(); ++basin) {
    if (parents[basin] == basin) changes[basin].to = ++objects;
  }
  for (std::uint32_t basin = 0; basin < peaks.size(); ++basin)
    changes[basin] = {basin + 1, changes[root_of(basin)].to};
  if (objects < peaks.size()) work.run(Relabel{changes}, {labels}, {labels});
  return {objects, basins.voxels};
}

}  // namespace lamina::steps
