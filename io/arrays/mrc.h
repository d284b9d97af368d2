#pragma once

#include "io/formats.h"

namespace lamina::io {

/// MRC2014 and its forerunners, with IMOD's additions. Planes and rows keep their stored order.
std::optional<Dataset> openMrc(const std::shared_ptr<const File>& file, Opening& opening);

/// MRC2014. Time points make a stack of volumes. The format's bytes are signed, so uint8 is stored as uint16.
void saveMrc(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
             const SaveOptions& options);

}  // namespace lamina::io
