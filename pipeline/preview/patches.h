#pragma once

#include "pipeline/evaluator.h"
#include "pipeline/preview/reports.h"

// Pictures of huge planes.
namespace lamina::preview {

/// Gives a picture its patches: the request's window on it, and all of the plane behind that if it is at
/// hand. With `may_stop_short`, it works for only a moment. Called again, it goes on from there.
void addPatches(Picture& picture, const Request& request, Evaluator& evaluator, bool may_stop_short,
                const Job& job);

/// Where a frame has stopped short, puts behind its patches the last whole one of the same plane in `last`.
void fillGaps(Frame& frame, const Frame& last);

/// The exact value of each of `seen` at a row and a column of the plane that `cut` shows at slice `z`.
std::vector<std::string> readVoxel(Evaluator& evaluator, const std::vector<views::Seen>& seen, Index t,
                                   Index z, const views::Cut& cut, Index row, Index column, const Job& job);

}  // namespace lamina::preview
