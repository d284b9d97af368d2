#pragma once

#include "pipeline/graph.h"

// Which stacks are shown as objects, and over what.
namespace lamina::preview {

/// Labels, or a mask that has a grey image to lie over. One channel of them is shown at a time.
bool hasObjects(const NodePtr& node);
/// The stack that contrast and colour maps act on: the grey image under a node's objects, or else the node.
NodePtr shadedOf(const NodePtr& node);
/// Whether the node hands its input on, so that its pictures need not wait for its summary.
bool onlyMeasures(const Node& node);

}  // namespace lamina::preview
