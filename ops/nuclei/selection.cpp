#include "ops/nuclei/selection.h"

#include <cmath>
#include <numbers>

#include "ops/kernels/distance.h"
#include "ops/kernels/objects.h"
#include "ops/kernels/pointwise.h"
#include "ops/segmentation/geometry.h"

namespace lamina::nuclei {
namespace {

using ObjectSums = MeasureShapes::Shape;

std::vector<Keyed<ObjectSums>> measureObjects(Workspace& work, const Block& labels) {
  std::vector<Keyed<ObjectSums>> objects;
  work.run(MeasureShapes{.z = labels.box.z, .found = &objects}, {labels}, {});
  mergeByKey(objects);
  return objects;
}

double voxelsOf(const ObjectSums& sums) {
  return static_cast<double>(sums.totals[MeasureShapes::kVoxels]);
}

bool touchesBorder(const ObjectSums& sums, const Scale& scale) {
  return std::ranges::any_of(scale.axes(), [&](int axis) {
    return ~sums.maxima[MeasureShapes::kFirst + axis] == 0 ||
           sums.maxima[MeasureShapes::kLast + axis] + 1 == scale.shape().size()[axis];
  });
}

/// By label, from 1. NaN where an object has no value.
std::vector<double> meansOf(Workspace& work, const Block& labels, const Block& values, std::size_t objects) {
  std::vector<Keyed<MeasureIntensities::Intensity>> found;
  work.run(MeasureIntensities{&found}, {labels, values}, {});
  MeasureIntensities::merge(found);
  std::vector<double> means(objects + 1);
  std::vector<double> counts(objects + 1);
  for (const auto& [key, sums] : found) {
    const std::uint64_t label = key / MeasureIntensities::kClasses;
    const int exponent = MeasureIntensities::exponentOf(static_cast<int>(key % MeasureIntensities::kClasses));
    means[label] += std::ldexp(static_cast<std::int64_t>(sums.totals[MeasureIntensities::kSum]), exponent);
    counts[label] += static_cast<double>(sums.totals[MeasureIntensities::kCount]);
  }
  std::ranges::transform(means, counts, means.begin(), std::divides());
  return means;
}

/// Whether a flat object has about the area of the ellipse with its second moments. Half of an ellipse has
/// 0.96 of that, a triangle 0.83, and a shape with hollow sides less.
bool isOval(const steps::Form& form) {
  constexpr double kLeastFullness = 0.88;
  return form.volume > kLeastFullness * std::numbers::pi / 4 * form.axes[0] * form.axes[2];
}

/// For each voxel, how deep the deepest foreground is that lies near it.
Block depthsNearby(Workspace& work, const Scale& scale, const Block& mask) {
  constexpr double kReach = 0.4;
  Block depths = work.scratch({mask.box, SampleType::Float32});
  work.run(DistanceTransform{scale.spacing()}, {mask},
           {depths, work.scratch({mask.box, SampleType::Float32})});
  return scale.maximum(work, std::move(depths), kReach);
}

}  // namespace

void fillNuclei(Workspace& work, const Scale& scale, const Block& mask, const Block& holes) {
  constexpr double kWidestHole = 1.25;
  // Up to this width, such as that of a few nucleoli, a hole may have any shape.
  constexpr double kWidestSpot = 0.5;
  // A whole nucleus is 0.5 deep, and one with a hole in it about half as much.
  constexpr double kDeepestWall = 0.33;
  Census census;
  work.run(LabelComponents{.diagonally = false, .across_slices = scale.diameter().z > 0, .census = &census},
           {mask}, {holes});
  work.run(Threshold{.below = true}, {mask}, {mask});

  std::vector<Keyed<ObjectSums>> pockets = measureObjects(work, holes);
  // Takes pockets off the list and out of the volume, and says whether any are left.
  const auto pass_over = [&](const std::function<bool(const Keyed<ObjectSums>&)>& is_no_hole) {
    std::vector<LabelChange> changes;
    for (const auto& pocket : pockets) {
      if (is_no_hole(pocket)) changes.push_back({static_cast<std::uint32_t>(pocket.key), 0});
    }
    std::erase_if(pockets, is_no_hole);
    if (!changes.empty() && !pockets.empty()) work.run(Relabel{changes}, {holes}, {holes});
    return !pockets.empty();
  };
  const double largest = scale.voxelsOfBall(kWidestHole);
  if (!pass_over([&](const auto& pocket) { return voxelsOf(pocket.sums) >= largest; })) return;

  const std::vector<double> walls = meansOf(work, holes, depthsNearby(work, scale, mask), census.objects);
  const bool solid = scale.axes().size() == 3;
  const double largest_spot = scale.voxelsOfBall(kWidestSpot);
  const steps::Geometry plane(steps::VoxelSize({.shape = {.y = 2, .x = 2}}));
  const auto is_gap = [&](const auto& pocket) {
    const bool thick_walls = walls[pocket.key] > kDeepestWall;
    // In three dimensions, nuclei that touch enclose nothing. In two, hollow ones have thin walls to a gap
    // too.
    if (solid) return thick_walls && touchesBorder(pocket.sums, scale);
    return thick_walls || (voxelsOf(pocket.sums) > largest_spot && !isOval(plane.formOf(pocket.sums)));
  };
  if (!pass_over(is_gap)) return;
  const Block filling = work.scratch({mask.box, SampleType::UInt8});
  work.run(NonZero{}, {holes}, {filling});
  work.run(Arithmetic{Operator::Max}, {mask, filling}, {mask});
}

Census keepNuclei(Workspace& work, const Scale& scale, const Block& labels, const Block& ratings,
                  double least_width) {
  // The border may cut off most of a nucleus.
  constexpr double kShareAtBorder = 0.25;
  const double least_voxels = scale.voxelsOfBall(least_width);
  const std::vector<Keyed<ObjectSums>> objects = measureObjects(work, labels);
  if (objects.empty()) return {};
  const std::vector<double> rating = meansOf(work, labels, ratings, objects.back().key);
  Census kept;
  std::vector<LabelChange> changes;
  changes.reserve(objects.size());
  for (const auto& [label, sums] : objects) {
    const bool keeps = rating[label] > 1 &&
                       voxelsOf(sums) >= least_voxels * (touchesBorder(sums, scale) ? kShareAtBorder : 1);
    if (keeps) kept = {kept.objects + 1, kept.voxels + static_cast<Index>(voxelsOf(sums))};
    changes.push_back(
        {static_cast<std::uint32_t>(label), static_cast<std::uint32_t>(keeps ? kept.objects : 0)});
  }
  work.run(Relabel{changes}, {labels}, {labels});
  return kept;
}

std::vector<BlockShape> selectionScratch(const Box& volume) {
  std::vector<BlockShape> blocks = componentScratch(volume);
  std::ranges::copy(gatheringScratch<ObjectSums>(volume), std::back_inserter(blocks));
  return blocks;
}

}  // namespace lamina::nuclei
