#pragma once

#include "core/stack_info.h"
#include "ops/kernels/footprint.h"
#include "ops/parameter.h"

namespace lamina::steps {

/// The parameters radius= and shape=, which the mean, the median and the filters of morphology share.
struct Neighbourhood {
  static constexpr double kLargestBallRadius = 100;

  double usual_radius = 1;
  double slider_end = 10;
  double largest_radius = kLargestBallRadius;

  std::vector<Parameter> parameters() const;
  ArgumentTexts suggest(const StackInfo& input) const;

  /// In whole pixels, or nothing for a ball. These two throw UsageError for a size that does not suit.
  std::optional<Zyx<Index>> boxRadius(const Arguments& arguments, const StackInfo& input) const;
  Footprint footprint(const Arguments& arguments, const StackInfo& input) const;
};

}  // namespace lamina::steps
