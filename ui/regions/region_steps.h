#pragma once

#include "regions/region.h"

// The steps that are made of regions. `areas` are in the source's coordinates, as a RegionDocument has them.
namespace lamina::ui {

class RecipeDocument;

/// After the selected step.
void addClearOutside(RecipeDocument& recipe, const regions::Regions& areas);

/// Omits all else just before the last threshold up to the selected step, so that filters come first. Where
/// there is no threshold, one is added.
void limitThreshold(RecipeDocument& recipe, const regions::Regions& areas);

}  // namespace lamina::ui
