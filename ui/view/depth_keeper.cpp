#include "ui/view/depth_keeper.h"

#include <utility>

#include "pipeline/lineage.h"

namespace lamina::ui {

Index DepthKeeper::follow(const Node& shown, Index z) {
  Trail trail = trailOf(shown);
  const bool as_it_is = std::exchange(as_it_is_, false);
  const bool is_flat = shown.info.shape.z == 1;
  if (!trail_ || as_it_is) {
    const bool in_own_stack = as_it_is && !is_flat;
    trail_ = in_own_stack ? trail : Trail{};
    shape_ = in_own_stack ? shown.info.shape : trail.source_shape;
    z_.reset();
  }
  if (z != z_) {
    const auto middle = [](Index length) { return static_cast<double>(length - 1) / 2; };
    place_ = trail_->toSource({0, 0, static_cast<double>(z), middle(shape_.y), middle(shape_.x)});
  }
  // After a projection there is no depth to keep, and the slice waits for a stack that has.
  if (!is_flat) {
    z = std::clamp<Index>(voxelAt(trail.fromSource(place_)[GridMap::Z]), 0, shown.info.shape.z - 1);
    trail_ = std::move(trail);
    shape_ = shown.info.shape;
  }
  z_ = z;
  return z;
}

}  // namespace lamina::ui
