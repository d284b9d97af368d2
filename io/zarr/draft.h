#pragma once

#include <filesystem>

#include "io/zarr/plane_writer.h"

namespace lamina::io::zarr {

/// Writes into a folder that several processes fill, each with planes of its own. A file that a killed
/// process left is replaced. Each is on the disk before the call returns, so that what others are told of it
/// still holds if this machine fails.
FileSink sinkIntoDraft(const std::filesystem::path& folder);

/// Whether the chunk that is written last of a plane is there.
bool draftHolds(const std::filesystem::path& folder, const Shape& shape, const PlanePosition& position);

}  // namespace lamina::io::zarr
