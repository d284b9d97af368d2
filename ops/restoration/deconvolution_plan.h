#pragma once

#include <memory>

#include "ops/plan.h"
#include "ops/restoration/optics.h"

namespace lamina::steps {

struct Deconvolution {
  int iterations = 0;
  bool accelerated = false;
  /// The size of the blocks that are worked on one at a time, with 0 for a whole axis.
  Zyx<Index> block{};
};

/// With the point spread function that is the step's second input. Throws UsageError if that does not suit.
std::unique_ptr<Plan> planDeconvolution(const StackInfo& input, const Deconvolution& method,
                                        const Shape& psf);
/// With that of a microscope. Throws UsageError if the size of the input's voxels is not known.
std::unique_ptr<Plan> planDeconvolution(const StackInfo& input, const Deconvolution& method,
                                        const Optics& optics);

}  // namespace lamina::steps
