#pragma once

#include <variant>

#include "ops/kernels/convolve.h"
#include "ops/kernels/median.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/project.h"
#include "ops/kernels/statistics.h"

namespace lamina {

/// The pieces of work that operations are made of. Each is a plain description, and each back end has one
/// run() for it, so a kernel that one of them lacks does not compile. Unless its description says otherwise,
/// a kernel takes one input and writes one output of the same kernel type.
struct Kernel : std::variant<Arithmetic, Convert, Convolve, CountBins, CountValues, FindRange,
                             FinishProjection, FoldProjection, Median, Threshold> {
  using variant::variant;

  template <class Visitor>
  void visit(Visitor&& visitor) const {
    std::visit(visitor, static_cast<const variant&>(*this));
  }
};

}  // namespace lamina
