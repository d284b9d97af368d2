#include "ops/kernels/extreme.h"

#include <bit>

namespace lamina {
namespace {

/// Adds the spreads that widen a run from the half width `narrow` to `wide`, leaving no gap.
void addSpreads(std::vector<Extreme::Step>& steps, int narrow, int wide) {
  while (narrow < wide) {
    const auto most = static_cast<unsigned>(std::min(wide - narrow, 2 * narrow + 1));
    const auto spread = static_cast<int>(most < 8 ? std::bit_floor(most) : most / 8 * 8);
    if (steps.back().spread != 0) steps.emplace_back();
    steps.back().spread = spread;
    narrow += spread;
  }
}

/// The ascending offsets along one axis that widen a filter from the radius `reached` towards `radius`.
std::vector<int> combOffsets(Index reached, Index radius, Index most_to_a_side) {
  const Index stride = 2 * reached + 1;
  const Index count = std::min(most_to_a_side, divideUp(radius - reached, stride));
  std::vector<int> offsets;
  for (Index tooth = -count; tooth <= count; ++tooth)
    offsets.push_back(static_cast<int>(std::clamp(tooth * stride, reached - radius, radius - reached)));
  return offsets;
}

}  // namespace

Extreme Extreme::over(const Footprint& footprint, bool greatest) {
  Extreme kernel{greatest, footprint.radius};
  std::vector<Step>& steps = kernel.steps;
  int previous_width = -1;
  for (const auto& [dz, dy, half_width] : footprint.widestFirst()) {
    if (half_width == previous_width && steps.back().dz == dz && steps.back().last_dy + 1 == dy) {
      ++steps.back().last_dy;
      continue;
    }
    addSpreads(steps, half_width, previous_width);
    steps.push_back({dz, dy, dy});
    previous_width = half_width;
  }
  addSpreads(steps, 0, previous_width);
  return kernel;
}

std::vector<Extreme> Extreme::passesOverBox(const Zyx<Index>& radius, bool greatest) {
  // Beyond these, another pass costs less than reading more in this one.
  constexpr Index kMostRowsInOnePass = 25;
  constexpr Index kMostTeethToASide = 3;
  constexpr Index kMostAdjacentRowsToASide = 32;
  constexpr Index kMostColumnsToASide = 64;

  std::vector<Extreme> passes;
  Zyx<Index> reached;
  // z goes first, which leaves fewer slices for the rest.
  const bool z_apart = (2 * radius.z + 1) * (2 * radius.y + 1) > kMostRowsInOnePass || radius.z > 2;
  do {
    const bool along_z = z_apart && reached.z < radius.z;
    const std::vector<int> slices = combOffsets(reached.z, radius.z, kMostTeethToASide);
    const std::vector<int> rows = combOffsets(reached.y, along_z ? reached.y : radius.y,
                                              reached.y == 0 ? kMostAdjacentRowsToASide : kMostTeethToASide);
    const Index columns = along_z ? 0 : std::min(kMostColumnsToASide, radius.x - reached.x);
    Footprint comb{{slices.back(), rows.back(), columns}};
    for (const int dz : slices) {
      for (const int dy : rows) comb.runs.push_back({dz, dy, static_cast<int>(columns)});
    }
    passes.push_back(over(comb, greatest));
    for (int axis = 0; axis < 3; ++axis) reached[axis] += comb.radius[axis];
  } while (reached != radius);
  return passes;
}

}  // namespace lamina
