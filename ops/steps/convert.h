#pragma once

#include <memory>

#include "ops/kernels/kernel.h"
#include "ops/plan.h"

// Conversions, and the steps that the pipeline puts in by itself.
namespace lamina::steps {

/// From any type to any other: value x slope + intercept, rounded and saturated.
Kernel conversionTo(SampleType type, const Rescale& rescale = {});

/// To the kernel type that loses least: int16 for int8, and otherwise float32.
std::unique_ptr<Plan> planToKernelType(const StackInfo& input);

/// To a uint8 mask of all that is not 0.
std::unique_ptr<Plan> planToMask(const StackInfo& input);
/// To uint32 labels with the same values.
std::unique_ptr<Plan> planToLabels(const StackInfo& input);

/// Applies the file's rescale: to int16 where that is exact for every stored value, and otherwise to float32.
std::unique_ptr<Plan> planRescale(const StackInfo& input);

/// One channel, without a copy. Throws UsageError if there is no such channel.
std::unique_ptr<Plan> planChannel(const StackInfo& input, Index channel);

}  // namespace lamina::steps
