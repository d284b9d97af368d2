#pragma once

#include <optional>

#include "io/formats.h"

namespace lamina::io::sequence {

/// A folder or a selection of files in any formats. Those whose names differ only in their numbers, and
/// which have one size and type, are a series. The series with most files comes first.
std::optional<Dataset> openSequence(const std::vector<std::filesystem::path>& paths, Opening& opening);

}  // namespace lamina::io::sequence
