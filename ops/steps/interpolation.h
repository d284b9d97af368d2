#pragma once

#include "ops/operation.h"

// What the steps that put a stack on a new grid share.
namespace lamina::steps {

inline Parameter nearestParameter() {
  return {.name = "nearest",
          .label = "Nearest voxel",
          .help =
              "Mixes no values, whatever the stack. It is for labels from a file that does not mark them as "
              "such.",
          .type = ParameterType::Flag,
          .default_text = "false"};
}

inline bool takesNearest(const Arguments& arguments, const StackInfo& input) {
  return input.kind != StackKind::Intensity || arguments.get<bool>("nearest");
}

}  // namespace lamina::steps
