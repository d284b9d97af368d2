#pragma once

#include "ui/canvas/drawing.h"
#include "ui/views/plane_layout.h"

// What shows the user where a plane lies. `ratio` is the screen's device pixels per unit.
namespace lamina::ui {

/// Where the other two orthogonal planes cut a pane, with the faces of their slabs.
std::vector<Stroke> crosshairOf(const PlaneLayout& layout, const PlanePane& pane, const StackInfo& stack,
                                views::Cut cut, Index z, double ratio);

/// The stack's edges and axes as the oblique plane sees them, the rim of the plane, and the point that it
/// turns about.
std::vector<Stroke> obliqueGuidesOf(const PlaneLayout& layout, const Vector& pivot, double ratio);

/// The name of an orthogonal pane, in the colour of its line in the others.
Tag tagOf(const PlanePane& pane, bool below, double ratio);

}  // namespace lamina::ui
