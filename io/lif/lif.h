#pragma once

#include "io/formats.h"

namespace lamina::io::lif {

/// Leica LIF, as Reader::open_file.
std::optional<Dataset> openLif(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io::lif
