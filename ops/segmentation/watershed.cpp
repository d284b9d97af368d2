#include "ops/segmentation/watershed.h"

#include <numeric>

#include "ops/kernels/objects.h"

namespace lamina::steps {

Census floodFromPeaks(Workspace& work, const Block& heights, const Block& mask, const Zyx<double>& spacing,
                      const MergeRule& rule, const Block& labels) {
  Basins basins;
  work.run(FindBasins{spacing, &basins}, {heights, mask}, {labels});
  const std::vector<Summit>& peaks = basins.peaks;

  // A region's root is its highest peak.
  std::vector<std::uint32_t> parents(peaks.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::uint32_t basin) {
    while (parents[basin] != basin) basin = parents[basin] = parents[parents[basin]];
    return basin;
  };
  std::ranges::stable_sort(basins.passes, std::greater(), &Pass::height);
  for (const Pass& pass : basins.passes) {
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
