#pragma once

#include "io/dicom/frame.h"

namespace lamina::io::dicom {

/// Frames that make one stack.
struct FrameStack {
  /// With a rescale if all frames have the same.
  StackInfo info{};
  /// All slices of one time point, then those of the next.
  std::vector<Frame> frames{};
};

/// Sorts frames into stacks, by series, size and orientation, and each by position across its slices. Repeats
/// of the positions are time points. Uneven positions give a warning that names `path`.
std::vector<FrameStack> sortIntoStacks(std::vector<Frame> frames, const std::filesystem::path& path,
                                       Opening& opening);

}  // namespace lamina::io::dicom
