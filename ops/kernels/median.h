#pragma once

#include "core/host_device.h"
#include "ops/kernels/footprint.h"

namespace lamina {

/// The median of a footprint. Edges repeat. NaN is skipped, and is the result only where nothing else is
/// left.
struct Median {
  Footprint footprint{};
};

/// The median of an even count, from its middle two.
LAMINA_HD float meanOfMiddle(float lower, float upper) {
  return static_cast<float>((static_cast<double>(lower) + upper) / 2);
}

}  // namespace lamina
