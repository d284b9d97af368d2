#pragma once

#include "pipeline/graph.h"

namespace lamina {

/// A node for a plan. `recipe` says all that sets the plan apart from others with the same inputs.
NodePtr planNode(std::string title, std::string recipe, std::unique_ptr<Plan> plan,
                 std::vector<NodePtr> inputs, std::vector<Index> channels = {});

}  // namespace lamina
