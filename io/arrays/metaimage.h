#pragma once

#include "io/formats.h"

namespace lamina::io {

/// ITK's MetaImage: .mha, or .mhd with its voxels in other files.
std::optional<Dataset> openMetaImage(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io
