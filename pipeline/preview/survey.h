#pragma once

#include <chrono>

#include "core/box.h"
#include "pipeline/preview/tally.h"

namespace lamina::preview {

/// The piece of `area` that begins at slice `z` and row `y`: as many slices as have at most `voxels`, or a
/// band of rows where one slice has more.
Box pieceAt(const Box& area, Index z, Index y, Index voxels);

/// Counts all slices and time points of one channel, piece by piece, so it can be put down at any time.
class Survey {
 public:
  /// `first_look` counts a slice of time point `t`. That volume is then counted first.
  Survey(const Shape& shape, Index t, Index c, Histogram first_look);

  bool finished() const { return volumes_done_ == shape_.t; }
  double fraction() const;
  /// It moves on only now and then, so that what follows it does not jitter.
  const Tally& tally() const { return tally_; }

  Box nextPiece(Index voxels) const;
  /// Adds the counts of what nextPiece() gave, and says whether tally() has changed.
  bool add(const Box& piece, const Histogram& counts);

 private:
  Shape shape_;
  Index first_t_;
  Index c_;
  Index volumes_done_ = 0;
  Index z_ = 0;
  Index y_ = 0;
  Histogram sum_;
  std::shared_ptr<const Histogram> first_look_;
  Tally tally_;
  std::chrono::steady_clock::time_point told_at_ = std::chrono::steady_clock::now();
};

}  // namespace lamina::preview
