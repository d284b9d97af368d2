#pragma once

#include <vector>

#include "ops/presenter.h"

// Parts of planes that are too large to be held whole.
namespace lamina::views {

/// How many rows and columns of a plane make one sample of a reduced copy. Sample i begins at i times that.
struct Sampling {
  Index rows = 1;
  Index columns = 1;

  /// The same picture, of the copy.
  Viewport appliedTo(Viewport viewport) const {
    const auto down = static_cast<double>(rows);
    const auto across = static_cast<double>(columns);
    viewport.left /= across;
    viewport.top /= down;
    viewport.zoom *= across;
    viewport.stretch *= down / across;
    return viewport;
  }
  bool operator==(const Sampling&) const = default;
};

/// What somebody wants to see of a plane.
struct Window {
  /// Of the plane that it is meant for.
  Index rows = 1;
  Index columns = 1;
  Range y{};
  Range x{};
  /// So many voxels along each axis may be one sample.
  Index coarseness = 1;

  bool operator==(const Window&) const = default;
};

/// The same samples of several planes.
struct Patch {
  Sampling sampling{};
  /// Their boxes count samples.
  std::vector<Block> blocks{};
};

}  // namespace lamina::views
