#include "ops/restoration/registration.h"

#include "ops/kernels/block_mean.h"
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

Zyx<Index> binned(const Zyx<Index>& size, const Zyx<Index>& bin) {
  return {size.z, size.y / bin.y, size.x / bin.x};
}

Zyx<Index> binFor(const Zyx<Index>& size) {
  constexpr Index kShortestSide = 4 * kColumnAlignment;
  Zyx<Index> bin{1, 1, 1};
  for (Zyx<Index> left = size; left.z * left.y * left.x > Registration::kMostVoxels;
       left = binned(size, bin)) {
    const int axis = left.y > left.x ? 1 : 2;
    if (size[axis] / (bin[axis] + 1) < kShortestSide || bin[axis] == BlockMean::kLargestFactor) break;
    ++bin[axis];
  }
  return bin;
}

}  // namespace

Registration::Registration(Workspace& work, const Zyx<Index>& size)
    : work_(work),
      bin_(binFor(size)),
      size_(binned(size, bin_)),
      grid_(gridIn(work.scratch(gridStorage(fastGridSize(size_))), fastGridSize(size_))),
      spectrum_(work.scratch(gridStorage(fastGridSize(size_)))) {}

std::vector<BlockShape> Registration::scratchFor(const Zyx<Index>& size) {
  const Zyx<Index> held = binned(size, binFor(size));
  const Zyx<Index> padded = fastGridSize(held);
  std::vector<BlockShape> scratch = fourierScratch(padded);
  scratch.insert(scratch.end(), {gridStorage(padded), gridStorage(padded), kPatchShape});
  if (held != size) scratch.push_back({{0, 0, {0, 1}, {0, held.y}, {0, held.x}}, SampleType::Float64});
  return scratch;
}

Registration::Frame Registration::frameAt(const Box& box) {
  Frame frame{box, {HUGE_VAL, -HUGE_VAL}};
  work_.scan({0, box}, [&](const Block& part) { work_.run(FindRange{&frame.range}, {part}, {}); });
  return frame;
}

Zyx<double> Registration::displacement(const Frame& reference, const Frame& moved) {
  const auto coarse = [this](Frame frame) {
    frame.bin = bin_;
    return frame;
  };
  const Zyx<double> found = settle(coarse(reference), coarse(moved), {});
  if (bin_ == reference.bin) return found;
  // The place for the windows is looked for within what the frames share.
  load(coarse(reference), {-found.z, -found.y, -found.x});
  return refine(reference, moved,
                {found.z, found.y * static_cast<double>(bin_.y), found.x * static_cast<double>(bin_.x)});
}

Zyx<double> Registration::refine(const Frame& reference, const Frame& moved, const Zyx<double>& rough) {
  const Zyx<Index> brightest = highestVoxel();
  const auto window_around = [&](Box box, const Zyx<double>& offset) {
    const auto range = [&](int axis, Index alignment) {
      const Index middle = brightest[axis] * bin_[axis] + std::lround(offset[axis]);
      const Index begin = std::clamp<Index>(middle - size_[axis] / 2, 0, box.size()[axis] - size_[axis]);
      return Range{begin - begin % alignment, begin - begin % alignment + size_[axis]};
    };
    return frameAt({box.t, box.c, box.z, range(1, 1), range(2, kColumnAlignment)});
  };
  const Frame first = window_around(reference.box, {});
  const Frame second = window_around(moved.box, rough);
  if (first.blank() || second.blank()) return rough;

  const Zyx<double> apart{0, static_cast<double>(second.box.y.begin - first.box.y.begin),
                          static_cast<double>(second.box.x.begin - first.box.x.begin)};
  Zyx<double> found = settle(first, second, {rough.z, rough.y - apart.y, rough.x - apart.x});
  for (int axis = 0; axis < 3; ++axis) {
    found[axis] += apart[axis];
    // What is in the window has moved by itself.
    if (std::abs(found[axis] - rough[axis]) > static_cast<double>(bin_[axis])) return rough;
  }
  return found;
}

Zyx<double> Registration::settle(const Frame& reference, const Frame& moved, Zyx<double> found) {
  // Most frames settle in three rounds. Those that are hardly larger than their features take more.
  constexpr int kMostRounds = 16;
  constexpr double kSettled = 0.01;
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
  const bool is_binned = frame.bin != Frame{}.bin;
  held.box = is_binned ? held.box.withZ(frame.box.z) : frame.box;
  // Values from 0 to 1 can be multiplied and summed in float, whatever the frame's own are.
  const double slope = 1 / (frame.range.high - frame.range.low);
  const Convert to_unit{{slope, -frame.range.low * slope}};
  work_.scan({0, frame.box}, [&](const Block& part) {
    if (!is_binned) return work_.run(to_unit, {part}, {held.withZ(part.box.z)});
    for (Index z = part.box.z.begin; z < part.box.z.end; ++z) {
      const Block means = work_.scratch({held.box.slice(z), part.type});
      work_.run(BlockMean{frame.bin}, {part.withZ(means.box.z)}, {means});
      work_.run(to_unit, {means}, {held.withZ(means.box.z)});
    }
  });

  Zyx<std::vector<float>> window;
  for (int axis = 0; axis < 3; ++axis) {
    window[axis] = sharedWindow(size_[axis], grid_.box.size()[axis], from_other[axis]);
  }
  WeightedSums sums;
  work_.run(SumWeighted{window, &sums}, {held}, {});
  work_.run(ApplyWindow{window, static_cast<float>(sums.mean())}, {}, {grid_});
}

Zyx<Index> Registration::highestVoxel() {
  Peak peak;
  work_.run(FindPeak{&peak}, {grid_}, {});
  const Zyx<Index> padded = grid_.box.size();
  return {peak.voxel / padded.x / padded.y, peak.voxel / padded.x % padded.y, peak.voxel % padded.x};
}

Zyx<double> Registration::locatePeak() {
  const Zyx<Index> padded = grid_.box.size();
  const Zyx<Index> top = highestVoxel();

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
