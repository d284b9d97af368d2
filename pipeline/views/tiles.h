#pragma once

#include <deque>

#include "pipeline/views/reduction.h"

namespace lamina::views {

/// Whether the slices of a stack are shown from tiles, since they are too large to be held whole.
bool isHuge(const StackInfo& stack, Index budget_bytes);

/// All of a plane, about as coarse as it is ever shown.
Window overviewOf(const Shape& shape);

/// A window on one slice of some stacks, which is put together from cached tiles. A tile comes from the
/// nearest level of a pyramid, or else is reduced from the voxels themselves. The coarsest windows all draw
/// on the tiles of one reduced copy, so the plane is gone through only once for them.
///
/// It holds the tiles that it has found or made. Whatever computes throws as the evaluator does.
class TiledWindow {
 public:
  /// The samples are coarser than `window` allows where they would take more than `room_bytes`.
  TiledWindow(Evaluator& evaluator, const std::vector<Seen>& seen, Index t, Index z, const Window& window,
              Index room_bytes);

  /// How many voxels have yet to be read or computed.
  Index voxelsMissing() const;
  /// Makes some more tiles, from the top down. Some are missing.
  void advance(const Job& job);
  /// How much of the window is there, from the top.
  double fraction() const;
  /// That much. It has no blocks if that is nothing.
  Patch patch(const Job& job) const;

  /// For the user, where the samples are not what the window asks for. Otherwise empty.
  std::string note() const;

 private:
  /// The tiles of one stack.
  struct Sheet {
    /// What they are reduced from, by how much, and which slice of it.
    Reduced level{};
    Sampling sampling{};
    bool centres = false;
    Box slice{};
    Cells cells{};
    NodePtr tiles{};
    /// So many samples of the tiles, along each axis, make one of the window's.
    Index merged = 1;
    /// Each is some tiles side by side.
    std::deque<Box> missing{};
  };

  void chooseSampling(const std::vector<Seen>& seen, const Window& window, Index room_bytes);
  Sheet sheetOf(const Seen& seen, Index t, Index z, Index copy_bytes) const;
  void findTiles(Sheet& sheet);
  /// Where the window's first row that `sheet` lacks is.
  Index firstRowMissing(const Sheet& sheet) const;
  Range rowsDone() const;

  Evaluator& evaluator_;
  Sampling sampling_;
  /// In samples.
  Range y_;
  Range x_;
  bool coarsened_ = false;
  std::vector<Sheet> sheets_;
  std::vector<Block> held_;
};

}  // namespace lamina::views
