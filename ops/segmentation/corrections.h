#pragma once

#include "ops/parameter.h"
#include "ops/segmentation/positions.h"
#include "ops/trail.h"

// The arguments of edit-objects, between the voxels of its input and the places of the source.
namespace lamina {

/// Those of a step with no corrections yet, which is for the stack of this trail alone.
ArgumentTexts emptyCorrections(const Trail& trail);
/// Whether voxels of a stack with this trail can be added to the step's corrections.
bool takesCorrections(const ArgumentTexts& arguments, const Trail& trail);
/// As the text of delete= or merge= with positions=source.
std::string positionsInSource(std::vector<PositionGroup> voxels, const Trail& trail);

/// See Operation::anchor.
ArgumentTexts anchorCorrections(const Arguments& arguments, const Trail& trail);
/// See Operation::follow.
Arguments followCorrections(const Arguments& arguments, const Trail& trail, const Shape& shape,
                            std::vector<std::string>& notes);

}  // namespace lamina
