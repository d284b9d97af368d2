#include "ops/steps/areas.h"

#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

/// In the order of SliceArea::Form.
constexpr std::array<std::string_view, 3> kFormNames = {"rectangle", "ellipse", "polygon"};

[[noreturn]] void refuseArea(std::string_view text, std::string_view flaw) {
  constexpr std::size_t kMostQuoted = 60;
  const std::string_view quoted = text.size() > kMostQuoted ? text.substr(0, text.find('+')) : text;
  throw UsageError(concat("'", trim(quoted), quoted == text ? "' " : "...' ", flaw,
                          ". Give rectangle:Y,X+Y,X or ellipse:Y,X+Y,X with two opposite corners, or "
                          "polygon:Y,X+Y,X+Y,X, and ; between areas."));
}

SlicePoint parseAreaPoint(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) refuseArea(text, "is not a point");
  const auto coordinate = [text](std::string_view part) {
    const std::optional<double> number = parseNumber(trim(part));
    if (!number) refuseArea(text, "is not a point");
    if (std::abs(*number) > kFurthestInSlice) refuseArea(text, "is too far from the image");
    return *number;
  };
  return {coordinate(parts[0]), coordinate(parts[1])};
}

void checkCorners(const SliceArea& area, std::string_view text) {
  if (area.paths.size() != 1 || area.paths[0].size() != 2) refuseArea(text, "does not have two corners");
  const SlicePath& corners = area.paths[0];
  if (corners[0].y == corners[1].y || corners[0].x == corners[1].x)
    refuseArea(text, "has no height or no width");
}

SliceArea parseArea(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto* name = std::ranges::find(kFormNames, lowerCase(trim(text.substr(0, colon))));
  if (colon == std::string_view::npos || name == kFormNames.end()) refuseArea(text, "is not an area");
  SliceArea area{static_cast<SliceArea::Form>(name - kFormNames.begin())};
  for (const std::string_view path : split(text.substr(colon + 1), '/')) {
    SlicePath& points = area.paths.emplace_back();
    for (const std::string_view point : split(path, '+')) points.push_back(parseAreaPoint(point));
  }
  if (area.form != SliceArea::Form::Polygon) {
    checkCorners(area, text);
  } else if (std::ranges::all_of(area.paths, [](const SlicePath& path) { return path.size() < 3; })) {
    // A shorter path beside others is empty, and may have come from one of ImageJ's composites.
    refuseArea(text, "has fewer than three corners");
  }
  return area;
}

template <class Items, class Format>
std::string joinFormatted(const Items& items, std::string_view separator, const Format& format) {
  std::vector<std::string> texts(items.size());
  std::ranges::transform(items, texts.begin(), format);
  return join(texts, separator);
}

std::string formatAreaPath(const SlicePath& path) {
  return joinFormatted(path, "+", [](const SlicePoint& point) {
    return concat(formatInFull(point.y), ",", formatInFull(point.x));
  });
}

Trail uprightMovesOf(Trail trail) {
  std::erase_if(trail.moves, [](const Trail::Move& move) { return !move.to_input.keepsAxes(); });
  for (Trail::Move& move : trail.moves) move.channels.clear();
  return trail;
}

std::vector<SliceArea> carriedAreas(std::vector<SliceArea> areas, const Trail& trail,
                                    Place (Trail::*way)(Place) const) {
  const Trail upright = uprightMovesOf(trail);
  if (upright.moves.empty()) return areas;
  for (SliceArea& area : areas) carry(area.paths, [&](const Place& place) { return (upright.*way)(place); });
  return areas;
}

}  // namespace

std::vector<SliceArea> areasFromSource(std::vector<SliceArea> areas, const Trail& trail) {
  return carriedAreas(std::move(areas), trail, &Trail::fromSource);
}

std::vector<SliceArea> areasToSource(std::vector<SliceArea> areas, const Trail& trail) {
  return carriedAreas(std::move(areas), trail, &Trail::toSource);
}

std::vector<SliceArea> parseAreas(std::string_view text) {
  std::vector<SliceArea> areas;
  for (const std::string_view part : split(text, ';')) {
    if (!trim(part).empty()) areas.push_back(parseArea(part));
  }
  if (areas.empty()) refuseArea(text, "is not an area");
  return areas;
}

std::string formatAreas(const std::vector<SliceArea>& areas) {
  return joinFormatted(areas, ";", [](const SliceArea& area) {
    return concat(kFormNames.at(static_cast<std::size_t>(area.form)), ":",
                  joinFormatted(area.paths, "/", formatAreaPath));
  });
}

}  // namespace lamina
