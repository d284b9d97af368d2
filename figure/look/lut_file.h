#pragma once

#include <filesystem>

#include "core/stack_info.h"

namespace lamina {

/// Reads an ImageJ .lut file in any of its three forms: bare bytes, NIH Image's with a header, or a table as
/// text. Throws Error.
ColourMap loadLut(const std::filesystem::path& path);

}  // namespace lamina
