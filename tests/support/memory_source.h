#pragma once

#include <atomic>
#include <vector>

#include "io/source.h"
#include "tests/support/volume.h"

namespace lamina::testing {

/// A stack that is held in memory.
class MemorySource : public io::Source {
 public:
  /// One channel at one time point. The volume begins at the origin.
  explicit MemorySource(const Volume& volume);
  /// `volumes` holds each channel of the first time point, then of the second, and so on.
  MemorySource(StackInfo info, std::vector<Volume> volumes);
  /// Filled by Volume::random, differently for each volume.
  MemorySource(StackInfo info, std::uint64_t seed);

  const StackInfo& info() const override { return info_; }
  /// Throws std::logic_error if the box or the plane is not as io::Source demands.
  void read(const Box& slice, const PlaneView& into) const override;

  const Volume& volume(Index t = 0, Index c = 0) const { return volumes_.at(t * info_.shape.c + c); }
  /// How often read() has been called.
  Index reads() const { return reads_; }

 private:
  StackInfo info_;
  std::vector<Volume> volumes_;
  mutable std::atomic<Index> reads_ = 0;
};

}  // namespace lamina::testing
