#pragma once

#include "ops/operation.h"

namespace lamina::steps {

/// A Size argument in pixels, and 0 along an axis on which the stack has one voxel. Throws UsageError if a
/// physical size meets an unknown spacing, or comes to more than the parameter's limit.
Zyx<double> inPixels(const Parameter& parameter, const Arguments& arguments, const StackInfo& stack);

/// A size of `pixels` in y and x that is as long in z, as far as the spacing is known. For suggestions.
std::string isotropicSize(double pixels, const StackInfo& stack, bool whole_pixels = false);

}  // namespace lamina::steps
