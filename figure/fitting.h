#pragma once

#include "figure/layout.h"
#include "pipeline/evaluator.h"

namespace lamina::figure {

/// The figure's appearance, with limits for each channel that is shown and has none. They suit the values of
/// `shaded`, as those of the window do, or in a projection what is projected. A large stack is sampled.
Appearance withLimits(const Figure& figure, const Layout& layout, const NodePtr& shaded, Evaluator& evaluator,
                      const Job& job);

}  // namespace lamina::figure
