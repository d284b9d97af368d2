#pragma once

#include "ops/plan.h"

namespace lamina {

/// All but the last are scikit-image's. The last is what ImageJ calls Default.
enum class ThresholdMethod : std::uint8_t { Otsu, Li, Triangle, Yen, Mean, ImageJ };

/// The value that the foreground of a whole volume is above. Only finite values have a say. Where they are
/// all equal it is that value, and where there are none it is 0.
double chooseThreshold(ThresholdMethod method, Workspace& work, const InputBox& volume, SampleType type);

}  // namespace lamina
