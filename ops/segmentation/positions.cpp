#include "ops/segmentation/positions.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

[[noreturn]] void refusePosition(std::string_view text) {
  throw UsageError(concat("'", text, "' is not a position. Give z,y,x or t,c,z,y,x in voxels from 0, ",
                          "with ; between objects and + between those to merge."));
}

Place parsePosition(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2 && parts.size() != 3 && parts.size() != 5) refusePosition(trim(text));
  constexpr double kFurthestCoordinate = 1e12;
  Place place{};
  std::ranges::transform(parts, place.end() - std::ssize(parts), [text](std::string_view part) {
    const double number = parseNumber(trim(part)).value_or(HUGE_VAL);
    if (std::abs(number) > kFurthestCoordinate) refusePosition(trim(text));
    return number;
  });
  return place;
}

std::string formatPosition(const Place& place) {
  const bool in_first_volume = place[GridMap::T] == 0 && place[GridMap::C] == 0;
  std::vector<std::string> numbers;
  for (std::size_t axis = in_first_volume ? GridMap::Z : GridMap::T; axis < place.size(); ++axis)
    numbers.push_back(formatInFull(place[axis]));
  return join(numbers, ",");
}

}  // namespace

std::vector<PositionGroup> parsePositions(std::string_view text) {
  std::vector<PositionGroup> groups;
  for (const std::string_view part : split(text, ';')) {
    if (trim(part).empty()) continue;
    PositionGroup& group = groups.emplace_back();
    for (const std::string_view position : split(part, '+')) {
      group.push_back(parsePosition(position));
      if (std::equal(group.back().begin(), group.back().begin() + GridMap::Z, group.front().begin()))
        continue;
      throw UsageError(concat("The positions in '", trim(part), "' are not in one channel and time point."));
    }
  }
  return groups;
}

void checkVoxels(const std::vector<PositionGroup>& groups) {
  for (const PositionGroup& group : groups) {
    for (const Place& place : group) {
      if (std::ranges::any_of(place,
                              [](double number) { return number < 0 || number != std::round(number); }))
        refusePosition(formatPosition(place));
    }
  }
}

std::string formatPositions(const std::vector<PositionGroup>& groups) {
  std::string text;
  for (const PositionGroup& group : groups) {
    if (!text.empty()) text += ';';
    for (const Place& place : group) text += concat(&place == group.data() ? "" : "+", formatPosition(place));
  }
  return text;
}

std::string describePositions(const std::vector<Place>& places) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> named(std::min(places.size(), kMostNamed));
  for (std::size_t i = 0; i < named.size(); ++i) named[i] = formatPosition(places[i]);
  return concat(places.size() == 1 ? "position " : "positions ", join(named, "; "),
                places.size() > kMostNamed ? concat(" and ", places.size() - kMostNamed, " more") : "");
}

}  // namespace lamina
