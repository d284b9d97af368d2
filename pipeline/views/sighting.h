#pragma once

#include "ops/presenter.h"
#include "pipeline/graph.h"
#include "pipeline/views/patch.h"
#include "pipeline/views/sight.h"

// From a stack to a picture of it, for the window and for figures alike:
//
//   const Sighting sighting = takeSighting(evaluator, {{node, 0}, {node, 1}}, t, z, sight.cut);
//   Scene scene{.viewport = sighting.fitted(width, height, sight)};
//   for (const Block& block : sighting.blocks) scene.layers.push_back({block, shading});
//   sighting.finish(scene, sight);
//   presenter.draw(scene, pixels);
namespace lamina {
class Evaluator;
}

namespace lamina::views {

/// One channel of a stack. All that are seen together have the same slices, rows and columns.
struct Seen {
  NodePtr node{};
  Index c = 0;
  /// It is for an ObjectLayer, so its values are never mixed.
  bool objects = false;
};

/// The voxels of one view, in a back end's memory.
struct Sighting {
  /// Never Orthogonal.
  View view = View::XY;
  /// One for each Seen: a plane, or in 3D a volume. A mean has another type than its stack, but the same
  /// scale, so the stack's shading suits it.
  std::vector<Block> blocks{};
  /// In 3D, the Layer::bricks of each block.
  std::vector<Block> bricks{};

  /// Of the plane. In 3D, both are the volume's diagonal, in the shortest side of a voxel.
  Index rows = 1;
  Index columns = 1;
  /// How many times a row is as high as a column is wide: Viewport::stretch.
  double stretch = 1;
  /// The width of a column, in the stack's unit, if that is known.
  std::optional<double> column_length{};

  /// In 3D: the stack's size and the sides of its voxels, the shortest being 1.
  Zyx<Index> size{1, 1, 1};
  Vector sides{1, 1, 1};
  /// In any view: how many of its voxels make one of the blocks'.
  Zyx<Index> reduction{1, 1, 1};
  /// For the user, where the blocks are coarser than the picture. Otherwise empty.
  std::string note{};

  /// Of the plane. A scene of the blocks needs its viewport with this applied.
  Sampling sampling() const;
  /// Width over height, in true proportions.
  double aspect() const { return static_cast<double>(columns) / (static_cast<double>(rows) * stretch); }
  /// All of the plane, as large as it can be, in the middle of a picture. In 3D, what its look shows.
  Viewport fitted(int width, int height, const Sight& sight) const;
  /// The side of a pixel, in the stack's unit, if that is known.
  std::optional<double> pixelLength(const Viewport& viewport) const;
  /// Completes a scene that has its viewport, and some of `blocks` as layers and objects. `line_width` is in
  /// pixels, and the axes grow with it.
  void finish(Scene& scene, const Sight& sight, double line_width = 1) const;
};

/// Computes what `cut` shows at slice `z` of time point `t`. `seen` is not empty. Throws as Evaluator::fetch.
/// XZ, YZ and 3D come from a reduced copy where the volumes do not fit the budget. A huge XY plane may have
/// one sample for `coarseness` voxels along each axis.
Sighting takeSighting(Evaluator& evaluator, const std::vector<Seen>& seen, Index t, Index z, const Cut& cut,
                      const Job& job = {}, Index coarseness = 1);

/// As takeSighting, but it computes nothing, and so has no blocks and no reduction.
Sighting outlineSighting(const StackInfo& stack, const Cut& cut);

}  // namespace lamina::views
