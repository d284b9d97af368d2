#pragma once

#include <map>

#include "pipeline/batch/batch.h"

namespace lamina::batch {

/// Of the items that one run has to do.
struct Progress {
  Index finished = 0;
  Index total = 0;
  /// Of the work, which is weighed by voxels.
  double fraction = 0;
  /// Unknown at first.
  std::optional<double> seconds_left{};
};

/// Adds up the progress of the items, by their place in the batch.
class ProgressMeter {
 public:
  void expect(std::size_t place, Index voxels);
  void advance(std::size_t place, double fraction);
  /// The time that an item took to fail says nothing of the others, so it no longer counts as work.
  void finish(std::size_t place, bool failed);
  Progress after(double seconds) const;

 private:
  struct Share {
    double work = 0;
    double fraction = 0;
  };

  std::map<std::size_t, Share> shares_;
  Index finished_ = 0;
  double work_ = 0;
  double work_done_ = 0;
};

/// "about 3 min left", as roughly as such a guess deserves.
std::string describeTimeLeft(double seconds);

}  // namespace lamina::batch
