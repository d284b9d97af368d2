#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/trail.h"

// How a recipe holds areas of a slice: "ellipse:10,12+200,220;polygon:0,0+0,9+7.5,4".
namespace lamina {

/// A + joins the points of a path, a / parts the paths of a polygon, and a ; parts the areas. Throws
/// UsageError, which shows the form.
std::vector<SliceArea> parseAreas(std::string_view text);
/// The text that parseAreas reads back.
std::string formatAreas(const std::vector<SliceArea>& areas);

/// As regions do, areas follow the moves that keep the axes apart, and keep their coordinates through others.
std::vector<SliceArea> areasFromSource(std::vector<SliceArea> areas, const Trail& trail);
std::vector<SliceArea> areasToSource(std::vector<SliceArea> areas, const Trail& trail);

}  // namespace lamina
