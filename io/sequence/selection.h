#pragma once

#include <filesystem>
#include <vector>

#include "core/job.h"

namespace lamina::io {

/// Sorts files and folders that were chosen together into the stacks that they are, each for open().
///
/// Numbered slices are one stack, as are DICOM files, the files of a set, and stacks whose names count time
/// points or channels. A selection of more than eight is taken for one without a look.
std::vector<std::vector<std::filesystem::path>> splitSelection(
    const std::vector<std::filesystem::path>& paths, const Job& job = {});

}  // namespace lamina::io
