#pragma once

#include "io/formats.h"

namespace lamina::io::nd2 {

/// Nikon ND2, as Reader::open_file.
std::optional<Dataset> openNd2(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io::nd2
