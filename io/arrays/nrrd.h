#pragma once

#include "io/formats.h"

namespace lamina::io {

/// NRRD, with its voxels after the header or in files of their own.
std::optional<Dataset> openNrrd(const std::shared_ptr<const File>& file, Opening& opening);

/// One file, with the axes x, y and z, then channels and time if there are several.
void saveNrrd(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options);

}  // namespace lamina::io
