#pragma once

#include "ops/steps/sizes.h"

namespace lamina::steps {

/// As inPixels(), for a step that always works slice by slice: z is 0, and its spacing need not be known.
inline Zyx<double> inPixelsOfSlice(const Parameter& parameter, const Arguments& arguments, StackInfo stack) {
  stack.shape.z = 1;
  return inPixels(parameter, arguments, stack);
}

}  // namespace lamina::steps
