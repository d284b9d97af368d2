#include "regions/placement.h"

#include <functional>

#include "pipeline/graph.h"

namespace lamina::regions {
namespace {

Region carried(Region region, const std::function<Place(const Place&)>& map) {
  carry(region.paths, map);
  const Place pins =
      map({static_cast<double>(region.t.value_or(0)), 0, static_cast<double>(region.z.value_or(0)), 0, 0});
  if (region.t) region.t = voxelAt(pins[GridMap::T]);
  if (region.z) region.z = voxelAt(pins[GridMap::Z]);
  return region;
}

/// What a region can follow of a step that turns the axes: that all slices have become one.
GridMap uprightPartOf(const Node& node) {
  return node.info.shape.z == 1 ? GridMap::ofProjection(GridMap::Z, node.inputs.front()->info.shape.z)
                                : GridMap{};
}

}  // namespace

Placement::Placement(const Node& node) {
  for (const Node* step = &node; step->plan; step = step->inputs.front().get()) {
    GridMap map = step->plan->mapToInput();
    if (!map.keepsAxes()) map = uprightPartOf(*step);
    if (map != GridMap{}) trail_.moves.insert(trail_.moves.begin(), {step->title, map, map.inverse()});
  }
}

Region Placement::place(Region region) const {
  if (trail_.moves.empty()) return region;
  return carried(std::move(region), [this](const Place& place) { return trail_.fromSource(place); });
}

Regions Placement::place(Regions regions) const {
  for (Region& region : regions) region = place(std::move(region));
  return regions;
}

Region Placement::unplace(Region region) const {
  if (trail_.moves.empty()) return region;
  region = carried(std::move(region), [this](const Place& place) { return trail_.toSource(place); });
  for (std::optional<Index>* pin : {&region.t, &region.z}) {
    if (*pin) *pin = std::clamp<Index>(**pin, 0, INT32_MAX - 1);
  }
  return region;
}

}  // namespace lamina::regions
