#pragma once

#include <chrono>
#include <vector>

#include "core/stack_info.h"
#include "pipeline/preview/tally.h"

namespace lamina::preview {

/// The piece of `area` that begins at slice `z` and row `y`: as many slices as have at most `voxels`, or a
/// band of rows where one slice has more.
Box pieceAt(const Box& area, Index z, Index y, Index voxels);

/// Small boxes that are spread evenly over one slice.
std::vector<Box> spotsIn(const Box& slice, Index count);

/// What is counted in place of a channel that is too large: small boxes all through it if its planes are
/// huge, or some slices if it exceeds the budget. Empty if all of it is counted.
std::vector<Box> sampleOf(const StackInfo& stack, Index c, Index budget_bytes);

/// Counts all slices and time points of one channel, or a sample of them, piece by piece, so it can be put
/// down at any time.
class Survey {
 public:
  /// `first_look` counts a slice of time point `t`. That volume is then counted first.
  Survey(const Shape& shape, Index t, Index c, Histogram first_look, std::vector<Box> sample);

  bool finished() const { return tally_.coverage == Completeness::Whole; }
  double fraction() const;
  /// It moves on only now and then, so that what follows it does not jitter.
  const Tally& tally() const { return tally_; }

  Box nextPiece(Index voxels) const;
  /// Adds the counts of what nextPiece() gave, and says whether tally() has changed.
  bool add(const Box& piece, const Histogram& counts);

  /// The spots of a huge plane can miss all that is in it. So its first whole picture is counted too.
  bool wantsPicture() const { return !has_picture_ && !finished(); }
  void addPicture(const Histogram& counts);

 private:
  /// Moves past `piece`, and says whether that was the last.
  bool passOver(const Box& piece);

  Shape shape_;
  Index first_t_;
  Index c_;
  Index volumes_done_ = 0;
  Index z_ = 0;
  Index y_ = 0;
  std::vector<Box> sample_;
  std::size_t boxes_done_ = 0;
  bool has_picture_ = false;
  Histogram sum_;
  std::shared_ptr<const Histogram> first_look_;
  Tally tally_;
  std::chrono::steady_clock::time_point told_at_ = std::chrono::steady_clock::now();
};

}  // namespace lamina::preview
