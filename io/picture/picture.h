#pragma once

#include <memory>
#include <optional>

#include "io/formats.h"

namespace lamina::io::picture {

/// PNG, JPEG, BMP and the other single pictures that OpenCV decodes.
std::optional<Dataset> openPicture(const std::shared_ptr<const File>& file, Opening& opening);

void savePng(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
             const SaveOptions& options);

}  // namespace lamina::io::picture
