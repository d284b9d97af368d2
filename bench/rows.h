#pragma once

#include <string>
#include <vector>

namespace lamina::bench {

/// What the time of a row must be on an H100, and where it is heading, in milliseconds. 0 if there is none.
struct Target {
  double must = 0;
  double goal = 0;
};

/// A row of the benchmark that times the last of some steps, which have " | " between them.
struct StepRow {
  std::string name{};
  std::string steps{};
  Target target{};
};

std::vector<StepRow> targetRows();
/// One for each way in which a step reaches.
std::vector<StepRow> scalingRows();
/// Other types, shapes, radii and operations, which show any cliff.
std::vector<StepRow> sweepRows();

}  // namespace lamina::bench
