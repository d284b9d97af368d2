#pragma once

#include "io/formats.h"

namespace lamina::io {

/// Each dataset of two or more dimensions is a series. An Imaris or BigDataViewer file gives its images.
std::optional<Dataset> openHdf5(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io
