#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/slice_area.h"

// How a recipe holds areas of a slice: "ellipse:10,12+200,220;polygon:0,0+0,9+7.5,4".
namespace lamina {

/// A + joins the points of a path, a / parts the paths of a polygon, and a ; parts the areas. Throws
/// UsageError, which shows the form.
std::vector<SliceArea> parseAreas(std::string_view text);
/// The text that parseAreas reads back.
std::string formatAreas(const std::vector<SliceArea>& areas);

}  // namespace lamina
