#include "ops/segmentation/positions.h"

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

VoxelPosition parsePosition(std::string_view text) {
  std::vector<Index> numbers;
  for (const std::string_view part : split(text, ','))
    numbers.push_back(parseInteger(trim(part)).value_or(-1));
  if ((numbers.size() != 2 && numbers.size() != 3 && numbers.size() != 5) || std::ranges::min(numbers) < 0) {
    throw UsageError(concat("'", trim(text),
                            "' is not a position. Give z,y,x or t,c,z,y,x in voxels from 0, ",
                            "with ; between objects and + between those to merge."));
  }
  numbers.insert(numbers.begin(), 5 - numbers.size(), 0);
  return {numbers[0], numbers[1], {numbers[2], numbers[3], numbers[4]}};
}

}  // namespace

std::vector<PositionGroup> parsePositions(std::string_view text) {
  std::vector<PositionGroup> groups;
  for (const std::string_view part : split(text, ';')) {
    if (trim(part).empty()) continue;
    PositionGroup& group = groups.emplace_back();
    for (const std::string_view position : split(part, '+')) {
      group.push_back(parsePosition(position));
      if (group.back().t == group.front().t && group.back().c == group.front().c) continue;
      throw UsageError(concat("The positions in '", trim(part), "' are not in one channel and time point."));
    }
  }
  return groups;
}

std::string formatPositions(const std::vector<PositionGroup>& groups) {
  std::string text;
  for (const PositionGroup& group : groups) {
    if (!text.empty()) text += ';';
    for (const VoxelPosition& position : group) {
      if (&position != group.data()) text += '+';
      if (position.t != 0 || position.c != 0) text += concat(position.t, ",", position.c, ",");
      text += concat(position.at.z, ",", position.at.y, ",", position.at.x);
    }
  }
  return text;
}

}  // namespace lamina
