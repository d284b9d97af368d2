#pragma once

#include "pipeline/evaluator.h"
#include "pipeline/preview/reports.h"

namespace lamina::preview {

/// One for each slice of a picture, and then one for its objects.
std::vector<views::Seen> seenIn(const Picture& picture, const Request& request);

/// Makes a picture of single slices into what the request's cut shows: slabs in their place, and its
/// sightings.
void addSightings(Picture& picture, const Request& request, Evaluator& evaluator, const Job& job);

}  // namespace lamina::preview
