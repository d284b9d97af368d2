#pragma once

#include <string>

#include "io/zarr/pyramid.h"

// The JSON files of a saved image.
namespace lamina::io::zarr {

/// For a level's .zarray.
std::string describeLevel(const Level& level, SampleType type, bool compressed);

/// For the image's .zattrs. `ranges` has the values of each channel.
std::string describeImage(const StackInfo& info, Index levels, const std::vector<Interval>& ranges,
                          const std::string& recipe);

}  // namespace lamina::io::zarr
