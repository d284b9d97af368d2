#pragma once

#include <string>

#include "core/stack_info.h"
#include "io/tiff/directory_writer.h"

namespace lamina::io::tiff {

/// What a kind of TIFF adds to the pixels.
struct Dressing {
  /// The tags of the first page.
  DirectoryWriter tags{};
  /// Of the pages (plane_order.h).
  std::string order{};
  /// Past 4 GiB, ImageJ wants a classic TIFF with one directory where others want BigTIFF.
  bool imagej = false;
};

Dressing dressForImageJ(const StackInfo& info, const std::string& recipe);
Dressing dressForOme(const StackInfo& info, const std::string& recipe);

}  // namespace lamina::io::tiff
