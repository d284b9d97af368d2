#pragma once

#include "io/nd2/variant.h"

// NIS-Elements writes the attributes, which give the size and type of the frames, after the frames. So a file
// that is cut usually lacks them.
namespace lamina::io::nd2 {

struct Recovered {
  Variant attributes{};
  /// A sentence for the user.
  std::string how{};
};

/// From the camera's settings in `picture`, if they explain the size of a frame to the byte. A scanner has no
/// such settings; then from the pixels, in which a row resembles the next. `positions` is Chunks::frames.
/// Throws Error if neither tells.
Recovered recoverAttributes(const File& file, const Variant& picture, const std::vector<Index>& positions);

}  // namespace lamina::io::nd2
