#pragma once

#include "io/dataset.h"

namespace lamina::ui {

/// What to open, and how.
struct Input {
  /// None for the sample.
  std::vector<std::filesystem::path> paths{};
  io::OpenOptions options{};
  Index series = 0;
};

}  // namespace lamina::ui
