#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"

// How a recipe points at objects: by a voxel of each, which still means the same object when the steps
// before it are tuned and the labels change.
namespace lamina {

struct VoxelPosition {
  Index t = 0;
  Index c = 0;
  Zyx<Index> at{};

  bool operator==(const VoxelPosition&) const = default;
};

/// Positions in one volume.
using PositionGroup = std::vector<VoxelPosition>;

/// A position is y,x or z,y,x or t,c,z,y,x, and what is left out is 0. A + joins positions into a group, and
/// a ; parts the groups. Throws UsageError, which shows the form.
std::vector<PositionGroup> parsePositions(std::string_view text);
/// The text that parsePositions reads back.
std::string formatPositions(const std::vector<PositionGroup>& groups);

}  // namespace lamina
