#pragma once

#include "ops/kernels/distance.h"
#include "ops/kernels/peaks.h"
#include "ops/spilling/slabs.h"

// The kernels that need a whole volume, a slab at a time and with exactly the same result. With each comes
// all that it holds at the least.
namespace lamina::spilling {

void run(Slabs& slabs, const LabelComponents& kernel, const Spill& mask, Spill& labels);
std::vector<BlockShape> leastToLabel(const Box& volume);

void run(Slabs& slabs, const DistanceTransform& kernel, const Spill& mask, Spill& distances);
std::vector<BlockShape> leastForDistances(const Box& volume);

void run(Slabs& slabs, const FindBasins& kernel, const Spill& heights, const Spill& mask, Spill& labels);
std::vector<BlockShape> leastForBasins(const Box& volume);

}  // namespace lamina::spilling
