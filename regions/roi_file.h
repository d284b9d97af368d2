#pragma once

#include <filesystem>

#include "regions/region.h"

// ImageJ's files of regions. `shape` is that of the stack which they are for. Every failure is an Error that
// names the file and the cause.
namespace lamina::regions {

/// Whether a file is named as these are.
bool isRoiName(const std::filesystem::path& path);

/// A .roi file, or a zip of them such as RoiSet.zip, told by its content. It gives all of them or none.
Regions loadRois(const std::filesystem::path& path, const Shape& shape);

/// One region as .roi, or any number as .zip, told by the name.
void saveRois(const Regions& regions, const Shape& shape, const std::filesystem::path& path, bool overwrite);

}  // namespace lamina::regions
