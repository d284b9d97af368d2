#pragma once

#include "io/formats.h"

namespace lamina::io {

/// Reads `file` as the user described it. Bytes that are left over give a warning.
Dataset openRawFile(const std::shared_ptr<const File>& file, const RawFormat& format, Opening& opening);

}  // namespace lamina::io
