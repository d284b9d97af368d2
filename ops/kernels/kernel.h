#pragma once

#include <any>

namespace lamina {

/// A piece of the work that operations are made of: one of the plain descriptions in ops/kernels/list.h.
/// Unless its description says otherwise, a kernel takes one input and writes one output of the same kernel
/// type.
struct Kernel {
  template <class Description>
  Kernel(Description chosen) : description(std::move(chosen)) {}  // NOLINT(google-explicit-constructor)

  std::any description;
};

}  // namespace lamina
