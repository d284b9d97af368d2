#pragma once

#include "regions/region.h"

namespace lamina::regions {

/// An array, to go into a project file, of objects such as
///     {"kind": "line", "name": "Axon", "paths": [{"y": [2.5, 9.5], "x": [0.5, 30.5]}], "width": 3, "z": 4}
/// which may also have "t", "c" and "colour": [red, green, blue].
std::string regionsToJson(const Regions& regions);
/// Throws Error, which names the region and what is wrong with it.
Regions regionsFromJson(std::string_view json);

}  // namespace lamina::regions
