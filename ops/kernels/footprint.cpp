#include "ops/kernels/footprint.h"

#include <cmath>
#include <functional>

namespace lamina {
namespace {

/// The offsets, up to `reach` along each axis, that are `inside` a convex shape.
template <class Inside>
Footprint footprintWhere(const Zyx<Index>& reach, const Inside& inside) {
  Footprint footprint;
  for (int dz = -reach.z; dz <= reach.z; ++dz) {
    for (int dy = -reach.y; dy <= reach.y; ++dy) {
      int half_width = reach.x;
      while (half_width >= 0 && !inside(dz, dy, half_width)) --half_width;
      if (half_width < 0) continue;
      footprint.runs.push_back({dz, dy, half_width});
      auto& [z, y, x] = footprint.radius;
      footprint.radius = {std::max<Index>(z, dz), std::max<Index>(y, dy), std::max<Index>(x, half_width)};
    }
  }
  return footprint;
}

Footprint disk(double radius) {
  // ImageJ moves these two ranges of radii up, so that their disks differ from the next smaller ones.
  if (radius >= 1.5 && radius < 1.75) radius = 1.75;
  if (radius >= 2.5 && radius < 2.85) radius = 2.85;
  const auto limit = static_cast<int>(radius * radius) + 1;
  const auto reach = static_cast<Index>(radius) + 1;
  return footprintWhere({0, reach, reach}, [&](int, int dy, int dx) { return dy * dy + dx * dx <= limit; });
}

}  // namespace

Footprint Footprint::box(const Zyx<Index>& radius) {
  return footprintWhere(radius, [](int, int, int) { return true; });
}

Footprint Footprint::ball(const Zyx<double>& radius) {
  if (radius.z == 0 && radius.y == radius.x && radius.x > 0) return disk(radius.x);
  const auto share = [](int offset, double length) {
    return offset == 0 ? 0 : offset * offset * (1 / (length * length));
  };
  const auto reach = [](double length) { return static_cast<Index>(std::ceil(length)); };
  return footprintWhere({reach(radius.z), reach(radius.y), reach(radius.x)}, [&](int dz, int dy, int dx) {
    return share(dx, radius.x) + share(dy, radius.y) + share(dz, radius.z) <= 1;
  });
}

Footprint Footprint::flattenedFor(const Zyx<Index>& size) const {
  Footprint flat;
  for (int axis = 0; axis < 3; ++axis) flat.radius[axis] = size[axis] == 1 ? 0 : radius[axis];
  for (const Run& run : runs) {
    if (std::abs(run.dz) > flat.radius.z || std::abs(run.dy) > flat.radius.y) continue;
    flat.runs.push_back({run.dz, run.dy, std::min<int>(run.half_width, flat.radius.x)});
  }
  return flat;
}

std::vector<Footprint::Run> Footprint::widestFirst() const {
  std::vector<Run> sorted = runs;
  std::ranges::stable_sort(sorted, std::greater(), &Run::half_width);
  return sorted;
}

Index Footprint::voxels() const {
  Index count = 0;
  for (const Run& run : runs) count += 2 * run.half_width + 1;
  return count;
}

}  // namespace lamina
