#pragma once

#include "gpu/queue.h"

// Kernels that show whether a table leads to the right voxel, since what they write depends on its place.
namespace lamina::testing {

/// Small enough that no type overflows on values up to 100.
LAMINA_HD int markOf(Index z, Index y, Index x) {
  return static_cast<int>((7 * z + 3 * y + x) % 101);
}

/// output = input + markOf(), for uint8, uint16, int32 and float32.
void addMarks(gpu::Queue& queue, const Block& input, const Block& output);

/// Adds markOf(j, y, x) to the floats of entry j, and then gives the sum of each entry.
std::vector<double> markAndSum(gpu::Queue& queue, const std::vector<gpu::RaggedEntry>& entries);

}  // namespace lamina::testing
