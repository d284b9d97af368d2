#pragma once

#include <vector>

#include "ops/block.h"

// Fourier transforms work on grids: float32 blocks of a size from fastGridSize(), whose voxels follow each
// other in memory without a gap. A spectrum lies in a block of gridStorage(), in an order that is the back
// end's own.
namespace lamina {

/// The least size from `least` on that has no prime factor above 5, and whose rows are aligned.
Zyx<Index> fastGridSize(const Zyx<Index>& least);

/// One slice of rows that no back end pads, which makes `bytes` or more in one piece.
BlockShape contiguousBytes(Index bytes);
/// What holds a grid of that size, or its spectrum.
BlockShape gridStorage(const Zyx<Index>& size);
/// The grid that lies in `storage`, with its first voxel at that of `place`.
Block gridIn(const Block& storage, const Zyx<Index>& size, const Box& place = {});
/// The scratch blocks that these kernels may take.
std::vector<BlockShape> fourierScratch(const Zyx<Index>& size);

/// From a grid to its spectrum.
struct FourierTransform {};

/// Convolves a grid, which is the first input, with the one whose spectrum is the second. Edges wrap around.
/// The output may be the first input.
struct FourierFilter {
  /// The filter is mirrored through its first voxel, which makes this a cross-correlation.
  bool correlate = false;
};

}  // namespace lamina
