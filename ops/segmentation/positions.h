#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/grid_map.h"

// How a recipe points at objects: by a place in each, which still means the same object when the steps
// before it are tuned and the labels change.
namespace lamina {

/// Positions in one volume.
using PositionGroup = std::vector<Place>;

/// A position is y,x or z,y,x or t,c,z,y,x, and what is left out is 0. A + joins positions into a group, and
/// a ; parts the groups. Throws UsageError, which shows the form.
std::vector<PositionGroup> parsePositions(std::string_view text);
/// Throws the same unless all are voxels: whole numbers from 0.
void checkVoxels(const std::vector<PositionGroup>& groups);
/// The text that parsePositions reads back.
std::string formatPositions(const std::vector<PositionGroup>& groups);
/// For a message: "position 1,2,3", or the first few of several.
std::string describePositions(const std::vector<Place>& places);

}  // namespace lamina
