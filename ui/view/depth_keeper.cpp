#include "ui/view/depth_keeper.h"

#include <utility>

namespace lamina::ui {

Index DepthKeeper::follow(const Node& shown, Index z) {
  const double last_scale = std::exchange(scale_, 1);
  for (const Node* node = &shown; !node->inputs.empty(); node = node->inputs.front().get()) {
    // A crop leaves the slices as thick as they were, and after a projection there is no depth to keep.
    if (node->title == "crop" || node->info.shape.z == 1) continue;
    scale_ *=
        static_cast<double>(node->info.shape.z) / static_cast<double>(node->inputs.front()->info.shape.z);
  }
  if (z != z_ || last_scale == 0)
    depth_ = (static_cast<double>(z) + 0.5) / (last_scale == 0 ? scale_ : last_scale);
  return z_ = static_cast<Index>(depth_ * scale_);
}

}  // namespace lamina::ui
