#pragma once

#include "ops/plan.h"

namespace lamina::steps {

/// The standard deviation of the noise in a volume of a step's first input, from the median size of its
/// second differences. It reads the middle of three slices at most, and passes over parts that are flat or
/// not finite. 0 if there is nothing else.
double measureNoise(Workspace& work, const Box& volume);

/// For each channel, a box as large as those that measureNoise() reads.
std::vector<InputBox> noiseInputs(const Shape& shape);
/// What measureNoise() holds at once.
std::vector<BlockShape> noiseScratch(const Shape& shape);

}  // namespace lamina::steps
