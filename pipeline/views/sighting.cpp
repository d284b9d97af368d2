#include "pipeline/views/sighting.h"

#include <cmath>

#include "core/text.h"
#include "ops/kernels/block_mean.h"
#include "ops/steps/section.h"
#include "pipeline/evaluator.h"
#include "pipeline/preview/job_part.h"
#include "pipeline/views/axes.h"
#include "pipeline/views/nodes.h"

namespace lamina::views {
namespace {

/// The least that lets all the volumes fit. The finest axes are reduced first.
Zyx<Index> reductionFor(Evaluator& evaluator, const std::vector<Seen>& seen, const Sighting& sighting) {
  // The rest is for the volumes on show while the next are made, and for the steps that make them.
  const Index room = evaluator.memory().budget_bytes / 3;
  Zyx<Index> factor{1, 1, 1};
  const auto fits = [&] {
    Index bytes = 0;
    for (const Seen& one : seen) {
      const StackInfo& info = volumeNode(one, factor)->info;
      bytes += info.shape.z * info.shape.y *
               evaluator.backend().pitchFor(BlockShape{info.shape.volume(0, 0), info.type}.rowBytes());
    }
    return bytes <= room;
  };
  const auto sideOf = [&](int axis) {
    const bool can_grow = factor[axis] < std::min(sighting.size[axis], Index{BlockMean::kLargestFactor});
    return can_grow ? sighting.sides[axis] * static_cast<double>(factor[axis] + 1) : HUGE_VAL;
  };
  while (!fits()) {
    const double least = std::min({sideOf(0), sideOf(1), sideOf(2)});
    if (std::isinf(least)) break;
    for (int axis = 0; axis < 3; ++axis) factor[axis] += sideOf(axis) == least ? 1 : 0;
  }
  return factor;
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

std::string Sighting::note() const {
  if (reduction == Zyx<Index>{1, 1, 1}) return {};
  return concat("Reduced ", reduction.x, " x ", reduction.y, " x ", reduction.z, " to fit the memory budget");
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
                      const Job& job) {
  Sighting sighting = outlineSighting(seen.at(0).node->info, cut);
  const bool in_3d = cut.view == View::Volume;
  if (in_3d) sighting.reduction = reductionFor(evaluator, seen, sighting);
  for (const Seen& one : seen) {
    const Job part = preview::partOf(job, sighting.blocks.size(), seen.size());
    const auto whole = [&](const NodePtr& node, const Job& its_job) {
      return evaluator.fetch(*node, node->info.shape.volume(t, one.c), its_job);
    };
    const NodePtr node = in_3d ? volumeNode(one, sighting.reduction) : planeNode(one, z, cut);
    sighting.blocks.push_back(whole(node, part));
    if (in_3d) sighting.bricks.push_back(whole(bricksNode(node), part.silent()));
  }
  return sighting;
}

}  // namespace lamina::views
