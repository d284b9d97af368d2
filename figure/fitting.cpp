#include "figure/fitting.h"

#include "figure/look/colour_maps.h"
#include "ops/kernels/statistics.h"
#include "pipeline/job_part.h"
#include "pipeline/preview/survey.h"
#include "pipeline/views/sighting.h"
#include "pipeline/views/tiles.h"

namespace lamina::figure {
namespace {

constexpr Index kMostVoxelsCounted = Index{1} << 27;

/// At most `most` of `count` indices, evenly spread, and among them `chosen`.
std::vector<Index> sampleAround(Index chosen, Index count, Index most) {
  const Index stride = divideUp(count, std::max<Index>(1, most));
  std::vector<Index> indices;
  for (Index index = chosen % stride; index < count; index += stride) indices.push_back(index);
  return indices;
}

Histogram countChannel(const Shot& shot, const NodePtr& node, Index c, Evaluator& evaluator, const Job& job) {
  const Shape& shape = node->info.shape;
  const views::Cut& cut = shot.sight.cut;
  const bool projects = cut.thickness >= views::Cut::kWholeDepth && cut.view != views::View::Volume;
  const Index budget_bytes = evaluator.memory().budget_bytes;
  if (!projects && views::isHuge(node->info, budget_bytes))
    return preview::histogramOf(evaluator, *node, preview::sampleOf(node->info, c, budget_bytes),
                                job.silent());
  const Index planes = kMostVoxelsCounted / (shape.y * shape.x);
  const std::vector<Index> times = sampleAround(shot.position.t, shape.t, planes / shape.z);
  Histogram sum;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Job part = partOf(job, i, times.size());
    const auto count = [&](Range z) {
      sum = preview::combine(sum, evaluator.histogram(*node, times[i], c, z, CountBins::kMostBins, part));
    };
    if (projects) {
      const views::Sighting seen =
          views::takeSighting(evaluator, {{node, c}}, times[i], shot.position.z, cut, part);
      sum = preview::combine(sum, preview::histogramOf(evaluator.backend(), seen.blocks.front(), part));
    } else if (planes >= shape.z) {
      count({0, shape.z});
    } else {
      for (const Index z : sampleAround(shot.position.z, shape.z, planes)) count({z, z + 1});
    }
  }
  return sum;
}

}  // namespace

Appearance withLimits(const Figure& figure, const Layout& layout, const NodePtr& shaded, Evaluator& evaluator,
                      const Job& job) {
  Appearance appearance = figure.appearance;
  const bool is_source = (shaded->inputs.empty() || shaded->title == "rescale") &&
                         layout.shot.sight.cut.thickness < views::Cut::kWholeDepth;
  for (std::size_t i = 0; i < layout.channels.size(); ++i) {
    const Index c = layout.channels[i];
    const LimitsKey key = limitsKey(shaded->info, c);
    if (appearance.limits.contains(key) || appearance.styleOf(shaded->info, c).colour_map == kLabelColours)
      continue;
    const Job part = partOf(job, i, layout.channels.size());
    const preview::Tally tally{
        std::make_shared<Histogram>(countChannel(layout.shot, shaded, c, evaluator, part)),
        preview::Completeness::Whole};
    appearance.limits[key] =
        fitLimits({*shaded, c, tally, is_source},
                  figure.fitted_afresh.contains(c) ? Limits::Origin::Automatic : Limits::Origin::File);
  }
  return appearance;
}

}  // namespace lamina::figure
