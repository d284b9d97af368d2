#include "ops/restoration/registration.h"

#include "ops/kernels/fourier.h"
#include "ops/kernels/grid.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/statistics.h"
#include "ops/restoration/peak_patch.h"

namespace lamina::steps {
namespace {

constexpr BlockShape kPatchShape{
    {0, 0, {0, PeakPatch::kWidth}, {0, PeakPatch::kWidth}, {0, PeakPatch::kWidth}}, SampleType::Float32};

/// Along an axis of `length` voxels, padded to `padded`: 1 within what two frames share, and falling smoothly
/// to 0 over an eighth of it at each end.
std::vector<float> sharedWindow(Index length, Index padded, double displacement) {
  const double before = std::max(0.0, displacement) - 1;
  const double after = std::min(0.0, displacement) + length;
  const double fade = std::max((after - before) / 8, std::min(3.0, (after - before) / 2));
  std::vector<float> weights(padded);
  for (Index i = 0; i < length; ++i) {
    const double inside = std::min(i - before, after - i);
    const double ramp = inside > 0 ? std::min(inside / fade, 1.0) : 0;
    weights[i] = static_cast<float>(ramp * ramp * (3 - 2 * ramp));
  }
  return weights;
}

}  // namespace

Registration::Registration(Workspace& work, const Zyx<Index>& size)
    : work_(work),
      size_(size),
      grid_(gridIn(work.scratch(gridStorage(fastGridSize(size))), fastGridSize(size))),
      spectrum_(work.scratch(gridStorage(fastGridSize(size)))) {}

std::vector<BlockShape> Registration::scratchFor(const Zyx<Index>& size) {
  const Zyx<Index> padded = fastGridSize(size);
  std::vector<BlockShape> scratch = fourierScratch(padded);
  scratch.insert(scratch.end(), {gridStorage(padded), gridStorage(padded), kPatchShape});
  return scratch;
}

Registration::Frame Registration::frameAt(const Box& box) {
  Frame frame{box, {HUGE_VAL, -HUGE_VAL}};
  work_.scan({0, box}, [&](const Block& part) { work_.run(FindRange{&frame.range}, {part}, {}); });
  return frame;
}

Zyx<double> Registration::displacement(const Frame& reference, const Frame& moved) {
  // Most frames settle in three rounds. Those that are hardly larger than their features take more.
  constexpr int kMostRounds = 16;
  constexpr double kSettled = 0.01;
  Zyx<double> found;
  for (int round = 0; round < kMostRounds; ++round) {
    const Zyx<double> guess = found;
    load(reference, {-guess.z, -guess.y, -guess.x});
    work_.run(FourierTransform{}, {grid_}, {spectrum_});
    load(moved, guess);
    work_.run(FourierFilter{.correlate = true}, {grid_, spectrum_}, {grid_});
    found = locatePeak();
    if (std::hypot(found.z - guess.z, found.y - guess.y, found.x - guess.x) < kSettled) break;
  }
  return found;
}

void Registration::load(const Frame& frame, const Zyx<double>& from_other) {
  Block held = grid_.withZ({0, size_.z}).withY({0, size_.y}).withX({0, size_.x});
  held.box = frame.box;
  // Values from 0 to 1 can be multiplied and summed in float, whatever the frame's own are.
  const double slope = 1 / (frame.range.high - frame.range.low);
  work_.scan({0, frame.box}, [&](const Block& part) {
    work_.run(Convert{{slope, -frame.range.low * slope}}, {part}, {held.withZ(part.box.z)});
  });

  Zyx<std::vector<float>> window;
  for (int axis = 0; axis < 3; ++axis) {
    window[axis] = sharedWindow(size_[axis], grid_.box.size()[axis], from_other[axis]);
  }
  WeightedSums sums;
  work_.run(SumWeighted{window, &sums}, {held}, {});
  work_.run(ApplyWindow{window, static_cast<float>(sums.mean())}, {}, {grid_});
}

Zyx<double> Registration::locatePeak() {
  Peak peak;
  work_.run(FindPeak{&peak}, {grid_}, {});
  const Zyx<Index> padded = grid_.box.size();
  const Zyx<Index> top = {peak.voxel / padded.x / padded.y, peak.voxel / padded.x % padded.y,
                          peak.voxel % padded.x};

  Reindex around;
  for (int axis = 0; axis < 3; ++axis) {
    for (int step = -PeakPatch::kReach; step <= PeakPatch::kReach; ++step) {
      around.sources[axis].push_back((top[axis] + step + PeakPatch::kReach * padded[axis]) % padded[axis]);
    }
  }
  const Block block = work_.scratch(kPatchShape);
  work_.run(around, {grid_}, {block});
  PeakPatch patch;
  work_.download(block, [&](Index z, const PlaneView& plane) { copyPlane(plane, patch.plane(z)); });

  Zyx<double> place = patch.summit({size_.z > 1, size_.y > 1, size_.x > 1});
  for (int axis = 0; axis < 3; ++axis) {
    const Index whole = 2 * top[axis] > padded[axis] ? top[axis] - padded[axis] : top[axis];
    // Frames that are further apart would have nothing in common.
    const auto furthest = static_cast<double>(size_[axis] - 1);
    place[axis] = std::clamp(whole + place[axis], -furthest, furthest);
  }
  return place;
}

}  // namespace lamina::steps
