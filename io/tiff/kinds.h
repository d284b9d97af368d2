#pragma once

#include <optional>

#include "io/tiff/page_stack.h"

// The kinds of TIFF. Each returns nothing for a file that is not of its kind, and is listed in tiff.cpp.
namespace lamina::io::tiff {

std::optional<Dataset> readOme(const Contents& contents, Opening& opening);
std::optional<Dataset> readMicroManager(const Contents& contents, Opening& opening);
std::optional<Dataset> readLsm(const Contents& contents, Opening& opening);
std::optional<Dataset> readStk(const Contents& contents, Opening& opening);
std::optional<Dataset> readMetaSeries(const Contents& contents, Opening& opening);
std::optional<Dataset> readScanImage(const Contents& contents, Opening& opening);
std::optional<Dataset> readImageJ(const Contents& contents, Opening& opening);
std::optional<Dataset> readShaped(const Contents& contents, Opening& opening);

/// Any file: pages of one size and type are the slices of a series.
Dataset readPlain(const Contents& contents, Opening& opening);

}  // namespace lamina::io::tiff
