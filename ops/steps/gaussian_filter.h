#pragma once

#include "ops/kernels/convolve.h"
#include "ops/operation.h"
#include "ops/plan.h"

// What the steps that are built on a Gaussian share.
namespace lamina::steps {

/// SciPy's weights for an axis of `length` voxels: point samples out to 4 sigma of a Gaussian that sums to 1,
/// or of its first or second derivative. A sigma of 0 leaves the axis alone, and has no derivative.
std::vector<float> gaussianWeights(double sigma, Index length, int derivative = 0);

/// `sigma` is in pixels.
Convolve gaussianFilter(const Zyx<double>& sigma, const Shape& shape);

/// The input and the scratch that `filter` takes to compute `box`.
Needs convolutionNeeds(const Convolve& filter, const Shape& shape, const Box& box);

Parameter sigmaParameter(std::string default_text);

}  // namespace lamina::steps
