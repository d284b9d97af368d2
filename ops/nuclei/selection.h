#pragma once

#include "ops/kernels/components.h"
#include "ops/nuclei/scale.h"

// Decisions about whole objects, from their sums.
namespace lamina::nuclei {

/// Turns a uint8 mask of the background into one of the nuclei, with their holes filled. A hole is smaller
/// than a nucleus and has thin walls, while a gap between touching nuclei has whole ones around it. `holes`
/// is a uint32 volume to work in. It allocates two float32 volumes, a mask and DistanceTransform::scratch.
void fillNuclei(Workspace& work, const Scale& scale, const Block& mask, const Block& holes);

/// Keeps the objects that are large enough and whose `ratings`, a float32 volume, have a mean above 1.
/// `least_width` is in diameters. They are renumbered in order.
Census keepNuclei(Workspace& work, const Scale& scale, const Block& labels, const Block& ratings,
                  double least_width);

/// What either allocates besides.
std::vector<BlockShape> selectionScratch(const Box& volume);

}  // namespace lamina::nuclei
