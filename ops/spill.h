#pragma once

#include <span>

#include "ops/block.h"

namespace lamina {

/// A volume in the scratch folder, for work that does not fit in memory. It is 0 until it is written, and it
/// ends with the last pointer to it. Failures are Errors that name the folder.
class Spill {
 public:
  explicit Spill(const BlockShape& shape) : shape_(shape) {}
  Spill(const Spill&) = delete;
  Spill& operator=(const Spill&) = delete;
  virtual ~Spill() = default;

  const Box& box() const { return shape_.box; }
  SampleType type() const { return shape_.type; }
  /// Rows are stored in bands of this many, so boxes of whole bands are the quickest.
  virtual Index bandRows() const = 0;
  virtual Index diskBytes() const = 0;

  /// `slice` is a box of one slice. Several threads may read at once.
  virtual void read(const Box& slice, const PlaneView& into) const = 0;
  virtual void write(const Box& slice, const PlaneView& from) = 0;
  /// Has `change` rewrite the uint32 labels of a slice, in parts, on several threads. It leaves 0 as it is.
  virtual void edit(Index z, const std::function<void(std::span<std::uint32_t>)>& change) = 0;

 private:
  BlockShape shape_;
};

}  // namespace lamina
