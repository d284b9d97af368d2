#pragma once

#include "io/formats.h"

namespace lamina::io {

/// A folder in Zarr's format 2 or 3. The finest level of each OME-Zarr image in it is a series, and so is
/// each array outside one.
std::optional<Dataset> openZarr(const std::vector<std::filesystem::path>& paths, Opening& opening);
/// The same by way of one of the folder's JSON files, for dialogs that choose files.
std::optional<Dataset> openZarrByFile(const std::shared_ptr<const File>& file, Opening& opening);

/// OME-Zarr 0.4, which more programs read than 0.5, with a pyramid.
void saveZarr(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options);

}  // namespace lamina::io
