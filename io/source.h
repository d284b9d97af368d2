#pragma once

#include "core/plane_view.h"
#include "core/stack_info.h"

namespace lamina::io {

/// One stack that is read on demand.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual const StackInfo& info() const = 0;

  /// Reads the stored values of `slice`, a box of one slice, in the host's byte order. `into` has the box's
  /// size and the stack's type. Several threads may read at once. Throws Error, naming the file and the
  /// cause.
  virtual void read(const Box& slice, const PlaneView& into) const = 0;
};

}  // namespace lamina::io
