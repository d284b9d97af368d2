#pragma once

#include "core/box.h"
#include "ops/block.h"

namespace lamina::cpu {

/// Writes `columns` of a row of a kernel type as floats. Beyond the block, the nearest voxel repeats. At
/// least one of the columns is within it.
void readPaddedRow(const Block& block, Index z, Index y, Range columns, float* values);

}  // namespace lamina::cpu
