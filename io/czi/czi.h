#pragma once

#include "io/formats.h"

namespace lamina::io::czi {

/// Zeiss CZI, as Reader::open_file.
std::optional<Dataset> openCzi(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io::czi
