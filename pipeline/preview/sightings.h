#pragma once

#include "pipeline/evaluator.h"
#include "pipeline/preview/reports.h"

namespace lamina::preview {

/// Makes a picture of single slices into what the request's cut shows: slabs in their place, and its
/// sightings.
void addSightings(Picture& picture, const Request& request, Evaluator& evaluator, const Job& job);

}  // namespace lamina::preview
