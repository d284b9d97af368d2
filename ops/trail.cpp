#include "ops/trail.h"

#include "core/text.h"

namespace lamina {
namespace {

bool movesChannelOf(const Trail::Move& move, const Place& place) {
  return move.channels.empty() || std::ranges::count(move.channels, voxelAt(place[GridMap::C])) > 0;
}

}  // namespace

Place Trail::fromSource(Place place) const {
  for (const Move& move : moves) {
    if (movesChannelOf(move, place)) place = move.to_result(place);
  }
  return place;
}

Place Trail::toSource(Place place) const {
  for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
    if (movesChannelOf(*move, place)) place = move->to_input(place);
  }
  return place;
}

std::string Trail::nominalMoves() const {
  std::vector<std::string> names;
  Trail before;
  for (const Move& move : moves) {
    if (const std::optional<GridMap::Axis> axis = move.to_input.nominal_along)
      names.push_back(concat(move.title, ":", "tczyx"[*axis], voxelAt(before.toSource({}).at(*axis))));
    before.moves.push_back(move);
  }
  return join(names, ",");
}

// A point counts from the corner of the first pixel, and a Place from its middle.
void carry(std::vector<SlicePath>& paths, const std::function<Place(const Place&)>& map) {
  for (SlicePath& path : paths) {
    for (SlicePoint& point : path) {
      const Place place = map({0, 0, 0, point.y - 0.5, point.x - 0.5});
      point = {std::clamp(place[GridMap::Y] + 0.5, -kFurthestInSlice, kFurthestInSlice),
               std::clamp(place[GridMap::X] + 0.5, -kFurthestInSlice, kFurthestInSlice)};
    }
  }
}

}  // namespace lamina
