#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/source.h"
#include "io/tiff/page_stack.h"

namespace lamina::io::tiff {

/// For an array whose last axes are not Y and X, so that its pages are not planes. `pages` has a slice for
/// each page and a channel for each sample, which are interleaved unless `planar`. Their values, in stored
/// order, are an array with `axes`, which are of T, C, Z, Y and X.
std::shared_ptr<const Source> reshape(const std::filesystem::path& path, std::shared_ptr<const Source> pages,
                                      bool planar, const std::vector<Axis>& axes);

}  // namespace lamina::io::tiff
