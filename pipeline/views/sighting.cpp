#include "pipeline/views/sighting.h"

#include <cmath>

#include "core/text.h"
#include "ops/kernels/block_mean.h"
#include "ops/steps/section.h"
#include "pipeline/evaluator.h"
#include "pipeline/job_part.h"
#include "pipeline/views/axes.h"
#include "pipeline/views/nodes.h"
#include "pipeline/views/tiles.h"

namespace lamina::views {
namespace {

Index bytesOfVolumes(const Evaluator& evaluator, const std::vector<Seen>& seen, const Zyx<Index>& reduction) {
  Index bytes = 0;
  for (const Seen& one : seen) {
    const NodePtr node = volumeNode(one, reduction);
    const Box volume = node->info.shape.volume(0, 0);
    bytes += volume.z.size() * volume.y.size() *
             evaluator.backend().pitchFor(BlockShape{volume, node->info.type}.rowBytes());
  }
  return bytes;
}

/// The least multiples of `step` that let all the volumes fit. The finest axes are reduced first.
Zyx<Index> leastReduction(const Evaluator& evaluator, const std::vector<Seen>& seen, const Sighting& sighting,
                          const Zyx<Index>& step) {
  // The rest is for the volumes on show while the next are made, and for the steps that make them.
  const Index room = evaluator.memory().budget_bytes / 3;
  Zyx<Index> factor = step;
  const auto sideOf = [&](int axis) {
    const Index next = factor[axis] + step[axis];
    // The slices that are merged are held at once, and must not be more than those of the copy.
    const Index most = axis == 0 ? sighting.size.z / (next / step.z) : sighting.size[axis];
    const bool can_grow = next <= std::min(most, step[axis] * BlockMean::kLargestFactor);
    return can_grow ? sighting.sides[axis] * static_cast<double>(next) : HUGE_VAL;
  };
  while (bytesOfVolumes(evaluator, seen, factor) > room) {
    const double least = std::min({sideOf(0), sideOf(1), sideOf(2)});
    if (std::isinf(least)) break;
    for (int axis = 0; axis < 3; ++axis) factor[axis] += sideOf(axis) == least ? step[axis] : 0;
  }
  return factor;
}

Zyx<Index> reductionFor(const Evaluator& evaluator, const std::vector<Seen>& seen, const Sighting& sighting) {
  const Zyx<Index> none{1, 1, 1};
  const bool crosses_slices = sighting.view == View::XZ || sighting.view == View::YZ;
  if (sighting.view != View::Volume &&
      (!crosses_slices || bytesOfVolumes(evaluator, seen, none) <= evaluator.memory().budget_bytes))
    return none;
  const Zyx<Index> least = leastReduction(evaluator, seen, sighting, none);
  if (std::ranges::any_of(seen, [](const Seen& one) { return levelsOf(one).size() == 1; })) return least;
  // A level of the pyramid is so much quicker to read that it may be up to twice as coarse.
  Zyx<Index> step = none;
  for (const auto& [level, factor] : levelsOf(seen.front())) {
    if (factor.z < 2 * least.z && factor.y < 2 * least.y && factor.x < 2 * least.x) step = factor;
  }
  return leastReduction(evaluator, seen, sighting, step);
}

void takeFromTiles(Sighting& sighting, Evaluator& evaluator, std::vector<Seen> seen, Index t, Index z,
                   const Cut& cut, Index coarseness, const Job& job) {
  if (cut.thickness > 1) {
    for (Seen& one : seen) one.node = planeNode(one, z, cut);
    z = 0;
  }
  Window all = overviewOf(seen.front().node->info.shape);
  all.coarseness = coarseness;
  TiledWindow window(evaluator, seen, t, z, all, evaluator.memory().budget_bytes / 4);
  while (window.voxelsMissing() > 0) {
    job.report("reduce", window.fraction());
    window.advance(job);
  }
  Patch patch = window.patch(job);
  sighting.blocks = std::move(patch.blocks);
  sighting.reduction = {1, patch.sampling.rows, patch.sampling.columns};
  sighting.note = window.note();
}

std::array<float, 256> opacitiesOf(const std::vector<OpacityPoint>& curve) {
  std::array<float, 256> opacities{};
  for (int i = 0; i < 256 && !curve.empty(); ++i) {
    const double level = i / 255.0;
    const auto next =
        std::ranges::find_if(curve, [&](const OpacityPoint& point) { return point.level > level; });
    const OpacityPoint& from = next == curve.begin() ? *next : *(next - 1);
    const OpacityPoint& to = next == curve.end() ? from : *next;
    const double share = &from == &to ? 0 : (level - from.level) / (to.level - from.level);
    opacities[i] = static_cast<float>(std::lerp(from.opacity, to.opacity, share));
  }
  return opacities;
}

Rays raysOf(const Sighting& sighting, const Sight& sight) {
  constexpr double kDepthsInDiagonal = 50;
  const VolumeLook& look = sight.look;
  Rays rays{.mode = look.mode,
            .basis = look.orientation.basis(),
            .opacities = opacitiesOf(look.opacity),
            .opacity_depth = static_cast<double>(sighting.rows) / kDepthsInDiagonal,
            .level = look.level};
  for (int axis = 0; axis < 3; ++axis) {
    const auto factor = static_cast<double>(sighting.reduction[axis]);
    const double length = static_cast<double>(sighting.size[axis]) / factor;
    // A reduced volume lacks the remainder at its far edge.
    const auto voxelAt = [&](double share) {
      return std::clamp(share * length, 0.0, std::floor(length)) - 0.5;
    };
    rays.sides[axis] = sighting.sides[axis] * factor;
    rays.centre[axis] = length / 2 - 0.5;
    rays.clip[axis] = {voxelAt(look.clip[axis].low), voxelAt(look.clip[axis].high)};
  }
  if (!sight.y_upward) return rays;
  for (Vector* direction : {&rays.basis.right, &rays.basis.down, &rays.basis.ahead})
    *direction = {-direction->z, -direction->y, direction->x};
  return rays;
}

}  // namespace

Viewport Sighting::fitted(int width, int height, const Sight& sight) const {
  const auto across = static_cast<double>(columns);
  const auto down = static_cast<double>(rows);
  double zoom = std::min(width / across, height / (down * stretch));
  if (view != View::Volume) {
    const double downward = sight.isUpward(view) ? -stretch : stretch;
    return {width, height,  (across - width / zoom) / 2, (down - height / (zoom * downward)) / 2,
            zoom,  downward};
  }
  const VolumeLook& look = sight.look;
  zoom *= look.zoom;
  return {width, height, -width / zoom / 2 - look.right * across, -height / zoom / 2 - look.down * down,
          zoom};
}

std::optional<double> Sighting::pixelLength(const Viewport& viewport) const {
  if (!column_length) return std::nullopt;
  return *column_length / viewport.zoom;
}

void Sighting::finish(Scene& scene, const Sight& sight, double line_width) const {
  if (view != View::Volume) return;
  const auto attach = [&](auto& layer) {
    const auto own = std::ranges::find(blocks, layer.block.slices, &Block::slices);
    layer.bricks = bricks.at(own - blocks.begin());
  };
  std::ranges::for_each(scene.layers, attach);
  std::ranges::for_each(scene.objects, attach);
  scene.rays = raysOf(*this, sight);
  if (sight.look.axes)
    std::ranges::move(axesOf(*scene.rays, scene.viewport, line_width), std::back_inserter(scene.strokes));
}

Sampling Sighting::sampling() const {
  if (view == View::Volume) return {};
  return {view == View::XZ ? reduction.z : reduction.y, view == View::YZ ? reduction.z : reduction.x};
}

Sighting outlineSighting(const StackInfo& stack, const Cut& cut) {
  const steps::Proportions proportions(stack);
  Sighting sighting{.view = cut.view == View::Orthogonal ? View::XY : cut.view,
                    .column_length = proportions.shortest,
                    .size = proportions.size,
                    .sides = proportions.sides};
  if (cut.view == View::Volume) {
    sighting.rows = sighting.columns = static_cast<Index>(std::ceil(proportions.diagonal()));
  } else if (cut.view == View::Oblique) {
    const steps::SectionGrid grid(stack, cut.oblique);
    sighting.rows = grid.rows;
    sighting.columns = grid.columns;
    if (sighting.column_length) *sighting.column_length *= grid.pixel;
  } else {
    const int down = cut.view == View::XZ ? 0 : 1;
    const int right = cut.view == View::YZ ? 0 : 2;
    sighting.rows = proportions.size[down];
    sighting.columns = proportions.size[right];
    sighting.stretch = proportions.sides[down] / proportions.sides[right];
    sighting.column_length = stack.calibration.spacing[right];
  }
  return sighting;
}

Sighting takeSighting(Evaluator& evaluator, const std::vector<Seen>& seen, Index t, Index z, const Cut& cut,
                      const Job& job, Index coarseness) {
  Sighting sighting = outlineSighting(seen.at(0).node->info, cut);
  const auto is_huge = [&](const Seen& one) {
    return isHuge(one.node->info, evaluator.memory().budget_bytes);
  };
  if (sighting.view == View::XY && std::ranges::any_of(seen, is_huge)) {
    takeFromTiles(sighting, evaluator, seen, t, z, cut, coarseness, job);
    return sighting;
  }

  const Zyx<Index> reduction = sighting.reduction = reductionFor(evaluator, seen, sighting);
  const bool reduced = reduction != Zyx<Index>{1, 1, 1};
  if (reduced)
    sighting.note =
        concat("Reduced ", reduction.x, " x ", reduction.y, " x ", reduction.z, " to fit the memory budget");
  for (const Seen& one : seen) {
    const Job part = partOf(job, sighting.blocks.size(), seen.size());
    const auto whole = [&](const NodePtr& node, const Job& its_job) {
      return evaluator.fetch(*node, node->info.shape.volume(t, one.c), its_job);
    };
    if (cut.view != View::Volume && !reduced) {
      sighting.blocks.push_back(whole(planeNode(one, z, cut), part));
      continue;
    }
    const NodePtr node = volumeNode(one, reduction);
    // Centres along z are only borrowed, from the node that holds them.
    if (reduced)
      evaluator.favour(node->borrow(node->info.shape.volume(t, one.c).slice(0)) ? *node->inputs[0] : *node);
    const Block volume = whole(node, part);
    if (cut.view == View::Volume) {
      sighting.blocks.push_back(volume);
      sighting.bricks.push_back(whole(bricksNode(node), part.silent()));
    } else {
      sighting.blocks.push_back(whole(reducedPlaneNode(one, z, cut, reduction), part.silent()));
    }
  }
  return sighting;
}

}  // namespace lamina::views
