#include "pipeline/batch/progress.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace lamina::batch {

void ProgressMeter::expect(std::size_t place, Index voxels) {
  // Opening and closing files takes about as long as so many voxels.
  constexpr double kVoxelsPerFile = 1e5;
  shares_[place].work = static_cast<double>(voxels) + kVoxelsPerFile;
  work_ += shares_[place].work;
}

void ProgressMeter::advance(std::size_t place, double fraction) {
  Share& share = shares_.at(place);
  fraction = std::clamp(fraction, share.fraction, 1.0);
  work_done_ += (fraction - share.fraction) * share.work;
  share.fraction = fraction;
}

void ProgressMeter::finish(std::size_t place, bool failed) {
  ++finished_;
  if (!failed) return advance(place, 1);
  const Share& share = shares_.at(place);
  work_ -= (1 - share.fraction) * share.work;
}

Progress ProgressMeter::after(double seconds) const {
  constexpr double kSecondsToJudgeBy = 2;
  Progress progress{finished_, std::ssize(shares_)};
  progress.fraction = progress.finished == progress.total ? 1 : std::clamp(work_done_ / work_, 0.0, 1.0);
  if (progress.fraction > 0 && (finished_ > 0 || seconds >= kSecondsToJudgeBy))
    progress.seconds_left = seconds * (1 - progress.fraction) / progress.fraction;
  return progress;
}

std::string describeTimeLeft(double seconds) {
  if (seconds < 5) return "a few seconds left";
  if (seconds < 55) return concat("about ", std::llround(seconds / 5) * 5, " s left");
  if (seconds < 90 * 60) return concat("about ", std::llround(seconds / 60), " min left");
  return concat("about ", std::round(seconds / 1800) / 2, " h left");
}

}  // namespace lamina::batch
