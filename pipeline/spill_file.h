#pragma once

#include <filesystem>
#include <memory>

#include "ops/spill.h"

namespace lamina {

/// The folder that LAMINA_SCRATCH names, or else TMPDIR, or else the system's for large temporary files.
std::filesystem::path scratchFolder();

/// A compressed volume in a file of the scratch folder. The file has no name, so not even a kill leaves it
/// behind.
std::shared_ptr<Spill> makeSpillFile(const BlockShape& shape);

}  // namespace lamina
