#pragma once

#include <memory>

#include "ops/plan.h"

namespace lamina::nuclei {

struct Settings {
  /// In pixels, and 0 along an axis that is left alone.
  Zyx<double> diameter{};
  /// Divides the contrast that a nucleus must have.
  double sensitivity = 1;
  /// How far up from the background to its peak the outline of a nucleus lies.
  double outline = 0;
  /// Divides the depth that a neck must have to be cut.
  double splitting = 1;
};

std::unique_ptr<Plan> planNuclei(const StackInfo& input, const Settings& settings,
                                 std::vector<std::string> notes);

}  // namespace lamina::nuclei
