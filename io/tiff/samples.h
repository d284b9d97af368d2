#pragma once

#include <bit>
#include <span>

#include "core/plane_view.h"
#include "io/tiff/layout.h"

// From the decompressed rows of a chunk to values.
namespace lamina::io::tiff {

/// Undoes the predictor and the byte order in place. Packed samples stay as they are.
void restoreSamples(std::span<std::byte> rows, const Layout& layout, std::endian order);

/// Fills `into` with sample `sample` of the restored chunk's pixels from `y`, `x` on.
void takeSamples(std::span<const std::byte> rows, const Layout& layout, std::endian order, Index sample,
                 Index y, Index x, const PlaneView& into);

}  // namespace lamina::io::tiff
