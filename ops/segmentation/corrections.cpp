#include "ops/segmentation/corrections.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

constexpr std::array kCorrectionLists = {"delete", "merge"};

std::string textIn(const ArgumentTexts& arguments, std::string_view name) {
  const auto found = arguments.find(name);
  return found == arguments.end() ? "" : found->second;
}

/// With no more decimals than it takes to come back to the middle of the voxel.
Place plainPlaceInSource(const Place& voxel, const Trail& trail) {
  const Place exact = trail.toSource(voxel);
  constexpr int kMostDecimals = 9;
  for (int decimals = 0; decimals < kMostDecimals; ++decimals) {
    const double scale = std::pow(10.0, decimals);
    Place plain = exact;
    for (int axis = GridMap::Z; axis <= GridMap::X; ++axis)
      plain.at(axis) = std::round(exact.at(axis) * scale) / scale + 0.0;
    const auto is_near = [](double one, double other) { return std::abs(one - other) < 0.1; };
    if (std::ranges::equal(trail.fromSource(plain), voxel, is_near)) return plain;
  }
  return exact;
}

/// Between two time points or two channels there is nothing, and between two voxels there is the nearer.
std::optional<Place> voxelOf(Place place, const Shape& shape) {
  const std::array<Index, 5> lengths = {shape.t, shape.c, shape.z, shape.y, shape.x};
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    const Index index = voxelAt(place[axis]);
    const bool between = axis < GridMap::Z && std::abs(place[axis] - static_cast<double>(index)) > 1e-6;
    if (between || !Range{0, lengths[axis]}.contains(index)) return std::nullopt;
    place[axis] = static_cast<double>(index);
  }
  return place;
}

void checkNominalMoves(const std::string& then, const std::string& now) {
  if (then == now) return;
  const auto named = [](const std::string& moves) { return moves.empty() ? "no such step" : moves; };
  throw UsageError(concat(
      "Positions cannot be followed through a drift correction or a projection. These were taken after ",
      named(then), ", and now come after ", named(now),
      ". Undo that change or make the corrections again. If they still hold, ",
      now.empty() ? "leave out after=" : "set after=" + now, "."));
}

void checkInputPositions(const Arguments& arguments, const Shape& shape) {
  for (const char* name : kCorrectionLists) {
    for (const PositionGroup& group : parsePositions(arguments.text(name))) {
      for (const Place& place : group) {
        if (voxelOf(place, shape)) continue;
        throw UsageError(concat(name, " has the position ", formatPositions({{place}}),
                                ", which is outside the stack (", describe(shape), ")."));
      }
    }
  }
}

/// Takes those that are not in the stack to `lost`.
std::vector<PositionGroup> positionsInInput(const std::vector<PositionGroup>& groups, const Trail& trail,
                                            const Shape& shape, PositionGroup& lost) {
  std::vector<PositionGroup> followed;
  for (const PositionGroup& group : groups) {
    PositionGroup voxels;
    for (const Place& place : group) {
      const std::optional<Place> voxel = voxelOf(trail.fromSource(place), shape);
      (voxel ? voxels : lost).push_back(voxel.value_or(place));
    }
    if (!voxels.empty()) followed.push_back(std::move(voxels));
  }
  return followed;
}

}  // namespace

ArgumentTexts emptyCorrections(const Trail& trail) {
  ArgumentTexts arguments = anchorCorrections({}, trail);
  if (const std::string_view name = trim(trail.source_name); !name.empty()) arguments["stack"] = name;
  return arguments;
}

bool takesCorrections(const ArgumentTexts& arguments, const Trail& trail) {
  const ArgumentTexts wanted = emptyCorrections(trail);
  return std::ranges::all_of(std::array{"positions", "after", "stack"}, [&](const char* name) {
    return textIn(arguments, name) == textIn(wanted, name);
  });
}

std::string positionsInSource(std::vector<PositionGroup> voxels, const Trail& trail) {
  for (PositionGroup& group : voxels) {
    for (Place& place : group) place = plainPlaceInSource(place, trail);
  }
  return formatPositions(voxels);
}

ArgumentTexts anchorCorrections(const Arguments& arguments, const Trail& trail) {
  if (arguments.text("positions") == "source") return {};
  ArgumentTexts changed{{"positions", "source"}};
  if (std::string moves = trail.nominalMoves(); !moves.empty()) changed["after"] = std::move(moves);
  for (const char* name : kCorrectionLists) {
    if (arguments.has(name)) changed[name] = positionsInSource(parsePositions(arguments.text(name)), trail);
  }
  return changed;
}

Arguments followCorrections(const Arguments& arguments, const Trail& trail, const Shape& shape,
                            std::vector<std::string>& notes) {
  if (const std::string stack = arguments.text("stack"); !stack.empty() && stack != trim(trail.source_name)) {
    notes.push_back(concat("These corrections are for ", stack, ", so ", trail.source_name,
                           " is left as it is. If it is the same stack under a new name, change stack=."));
    return {};
  }
  const bool in_source = arguments.text("positions") == "source";
  if (in_source) {
    checkNominalMoves(arguments.text("after"), trail.nominalMoves());
  } else {
    checkInputPositions(arguments, shape);
  }

  Arguments followed;
  PositionGroup lost;
  for (const char* name : kCorrectionLists) {
    const std::vector<PositionGroup> groups = parsePositions(arguments.text(name));
    if (groups.empty()) continue;
    followed.values[name] =
        formatPositions(positionsInInput(groups, in_source ? trail : Trail{}, shape, lost));
  }
  if (!lost.empty()) {
    notes.push_back(concat("The stack no longer holds the source's ", describePositions(lost),
                           ", so nothing is corrected there."));
  }
  if (!in_source && !trail.moves.empty() && !followed.values.empty()) {
    notes.push_back(concat("The positions are counted after ", trail.moves.back().title,
                           ". If you change that outside the window, they name other voxels. With "
                           "positions=source they follow it."));
  }
  return followed;
}

}  // namespace lamina
