#pragma once

#include "io/dataset.h"
#include "io/opening.h"

namespace lamina::io {

/// As open(). Afterwards `opening` knows the files that were opened, also if this has thrown.
Dataset openThrough(Opening& opening, const std::vector<std::filesystem::path>& paths,
                    const OpenOptions& options);

}  // namespace lamina::io
