#pragma once

#include <memory>

#include "ops/plan.h"

// The methods of project that pick among the voxels along the axis. The input is of any type.
namespace lamina::steps {

std::unique_ptr<Plan> planMedianProjection(const StackInfo& input, StackInfo output, bool along_time);

/// Sharpness is summed out to `radius` pixels.
std::unique_ptr<Plan> planFocusProjection(const StackInfo& input, StackInfo output, bool along_time,
                                          Index radius);

}  // namespace lamina::steps
