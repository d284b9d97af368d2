#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/source.h"

// The coarser copies of a stack that a file keeps beside it: its pyramid.
namespace lamina::io {

struct Level {
  /// Its voxel i stands for the stack's voxels from i * factor on. It has at least every whole such block.
  Zyx<Index> factor{1, 1, 1};
  std::shared_ptr<const Source> source{};
};

/// Smaller volumes are quicker to reduce than their levels are to find.
inline constexpr Index kLeastVoxelsWithLevels = Index{1} << 24;

/// `finest`, with those of `coarser` as its levels that are the same stack reduced by whole factors. They are
/// in order, and only their shapes and types count. `path` is for messages.
std::shared_ptr<const Source> withLevels(const std::filesystem::path& path,
                                         std::shared_ptr<const Source> finest,
                                         const std::vector<std::shared_ptr<const Source>>& coarser);

/// The order of the planes in the file (plane_order.h).
std::string storedOrderOf(const Source& source);

/// From fine to coarse, without the stack itself. They last as long as `source` does.
std::span<const Level> levelsOf(const Source& source);

}  // namespace lamina::io
