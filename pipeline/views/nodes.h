#pragma once

#include "pipeline/views/sighting.h"

// The stacks that views are drawn from. They are nodes like any other, so the evaluator caches them.
namespace lamina::views {

/// The axis that a plane other than the oblique one cuts across. Axis 0 is z.
int axisAcross(View view);

/// The indices along that axis that a slab takes in.
Range slabOf(const StackInfo& stack, Index z, const Cut& cut);

/// The step that gives the oblique plane through slice `z` and the cut's crossing, or its slab.
Step sectionStep(const StackInfo& stack, Index z, const Cut& cut);

/// One slice: the plane or the slab that `cut` shows at slice `z`, in every channel and time point.
NodePtr planeNode(const Seen& seen, Index z, const Cut& cut);

/// The same of volumeNode(), for a plane other than the oblique one.
NodePtr reducedPlaneNode(const Seen& seen, Index z, const Cut& cut, const Zyx<Index>& reduction);

/// The volume in a type that rays can read, with a voxel for each block of `reduction`. It is made from the
/// nearest level of a pyramid.
NodePtr volumeNode(const Seen& seen, const Zyx<Index>& reduction);

/// The Layer::bricks of such a volume.
NodePtr bricksNode(const NodePtr& volume);

}  // namespace lamina::views
