#pragma once

#include "core/box.h"

// What the card does with plain kernels of the benchmark's own. Times are in milliseconds.
namespace lamina::bench {

/// CUDA's own copy of a uint16 volume.
double timeDeviceCopy(const Zyx<Index>& size);

enum class Layout : std::uint8_t { OneBlock, PointerTable };
/// A kernel that adds 1 to each voxel of a uint16 volume, and differs only in how it finds a slice.
double timeIncrement(const Zyx<Index>& size, Layout layout);

}  // namespace lamina::bench
