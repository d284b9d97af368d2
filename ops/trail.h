#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/slice_area.h"
#include "ops/grid_map.h"

namespace lamina {

/// How a stack's voxels have moved since its source. Whatever is to stay on its voxels while the recipe
/// changes, such as a region or a correction, is kept in the source's places and follows this.
struct Trail {
  /// A step that moves voxels.
  struct Move {
    std::string title{};
    GridMap to_input{};
    GridMap to_result{};
    /// Those that it moves, or none for all.
    std::vector<Index> channels{};

    bool operator==(const Move&) const = default;
  };

  /// See Node::name.
  std::string source_name{};
  Shape source_shape{};
  /// In the order of the recipe.
  std::vector<Move> moves{};

  Place fromSource(Place place) const;
  Place toSource(Place place) const;
  /// The moves that are only nominal, each with the source's time point or slice at which it begins, as in
  /// "align:t0,project:z12". A place means the same along two trails only if they agree in this.
  std::string nominalMoves() const;

  bool operator==(const Trail&) const = default;
};

/// Moves the points of `paths` by a map that keeps the axes apart.
void carry(std::vector<SlicePath>& paths, const std::function<Place(const Place&)>& map);

}  // namespace lamina
