#pragma once

#include <string>
#include <vector>

#include "io/dataset.h"
#include "ops/operation.h"

namespace lamina::testing {

/// A way to run an operation, for the tests that every operation must pass.
struct Example {
  /// The last step is the operation's. Any that it needs first come before it, each followed by " | ".
  std::string steps{};
  /// The back ends agree exactly, not only within 1 grey level or 1e-4 of the range.
  bool exact = true;
  /// A few dozen slices' worth of memory will do.
  bool small_reach = true;
};

/// Those of the table or, if it has none, the operation with what it suggests for `input`.
std::vector<Example> examplesOf(const Operation& operation, const StackInfo& input);

/// The file that an example calls `name`, made to suit `input`.
io::Dataset exampleFile(const std::string& name, const StackInfo& input);

}  // namespace lamina::testing
