#pragma once

#include "core/box.h"
#include "core/sample_type.h"

// Between stored samples and real numbers. Kernels that go through these need no code for each type.
namespace lamina::cpu {

/// From samples of any type.
void widen(const std::byte* samples, SampleType type, Index count, double* values);

/// To samples of a kernel type, rounded and saturated.
void narrow(const double* values, Index count, SampleType type, std::byte* samples);
void narrow(const float* values, Index count, SampleType type, std::byte* samples);

}  // namespace lamina::cpu
