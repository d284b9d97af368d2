#pragma once

#include <string_view>

#include "io/atomic_file.h"
#include "io/save.h"

namespace lamina::io {

struct ArrayOutput {
  /// Bytes that come before the voxels, inside any compression.
  std::string_view prefix{};
  /// "TCZ" or "CTZ".
  std::string_view order = "TCZ";
  bool gzip = false;
};

/// Appends all planes without gaps, in the host's byte order.
void appendArray(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed, const ArrayOutput& output);

}  // namespace lamina::io
