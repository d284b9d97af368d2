#pragma once

#include "io/arrays/array_axes.h"
#include "io/arrays/chunked_source.h"
#include "io/zarr/metadata.h"

namespace lamina::io::zarr {

/// Reads the chunks of `array`, whose dimensions are `axes`. Throws Error if its chunks make no sense.
std::shared_ptr<ChunkedSource> arraySource(const Array& array, const ArrayAxes& axes, StackInfo info);

}  // namespace lamina::io::zarr
