#pragma once

#include "io/formats.h"

namespace lamina::io {

/// NumPy's .npy. Its dimensions are the last of T, C, Z, Y and X.
std::optional<Dataset> openNpy(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io
