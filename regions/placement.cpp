#include "regions/placement.h"

#include <cmath>

#include "pipeline/graph.h"

namespace lamina::regions {
namespace {

std::array<Index, 4> sidesOf(const Shape& shape) {
  return {shape.t, shape.z, shape.y, shape.x};
}

/// The part of its input that a voxel of a step's result is made from. The voxel is `index` along each axis
/// that is so long.
std::array<Range, 4> originOfVoxel(const Node& node, Index index) {
  const auto at = [index](Index length) {
    const Index within = std::min(index, length - 1);
    return Range{within, within + 1};
  };
  const Shape& shape = node.info.shape;
  const Needs needs = node.plan->needs({at(shape.t).begin, 0, at(shape.z), at(shape.y), at(shape.x)});
  const Box box = (needs.inputs.empty() ? needs.scanned : needs.inputs).at(0).box;
  return {Range{box.t, box.t + 1}, box.z, box.y, box.x};
}

}  // namespace

Placement::Placement(const Node& node) {
  for (const Node* step = &node; !step->inputs.empty(); step = step->inputs[0].get()) {
    const Stretches earlier = stretchesOfStep(*step);
    for (std::size_t axis = 0; axis < earlier.size(); ++axis) {
      Stretch& later = stretches_[axis];
      later = {later.scale * earlier[axis].scale, later(earlier[axis].offset)};
    }
  }
}

Placement::Stretches Placement::stretchesOfStep(const Node& node) {
  Stretches stretches{};
  if (node.title == "crop" || node.title == "flip" || node.title == "bin") {
    const std::array<Range, 4> first = originOfVoxel(node, 0);
    const std::array<Range, 4> second = originOfVoxel(node, 1);
    for (std::size_t axis = 0; axis < first.size(); ++axis) {
      const Index step =
          first[axis] == second[axis] ? first[axis].size() : second[axis].begin - first[axis].begin;
      stretches[axis] = {1.0 / step, 0.5 - (first[axis].begin + first[axis].end) / 2.0 / step};
    }
    return stretches;
  }
  const std::array<Index, 4> before = sidesOf(node.inputs[0]->info.shape);
  const std::array<Index, 4> after = sidesOf(node.info.shape);
  for (std::size_t axis = 0; axis < before.size(); ++axis) {
    if (node.title == "resample" || (axis < 2 && after[axis] == 1))
      stretches[axis].scale = static_cast<double>(after[axis]) / static_cast<double>(before[axis]);
  }
  return stretches;
}

Region Placement::stretched(Region region, const Stretches& stretches) {
  const auto& [t, z, y, x] = stretches;
  for (Path& path : region.paths) {
    for (Point& point : path)
      point = {std::clamp(y(point.y), -kFurthest, kFurthest), std::clamp(x(point.x), -kFurthest, kFurthest)};
  }
  if (region.t) region.t = static_cast<Index>(std::floor(t(*region.t + 0.5)));
  if (region.z) region.z = static_cast<Index>(std::floor(z(*region.z + 0.5)));
  return region;
}

Region Placement::place(Region region) const {
  return stretched(std::move(region), stretches_);
}

Regions Placement::place(Regions regions) const {
  for (Region& region : regions) region = place(std::move(region));
  return regions;
}

Region Placement::unplace(Region region) const {
  Stretches inverse = stretches_;
  for (Stretch& stretch : inverse) stretch = {1 / stretch.scale, -stretch.offset / stretch.scale};
  region = stretched(std::move(region), inverse);
  for (std::optional<Index>* pin : {&region.t, &region.z}) {
    if (*pin) *pin = std::clamp<Index>(**pin, 0, INT32_MAX - 1);
  }
  return region;
}

}  // namespace lamina::regions
