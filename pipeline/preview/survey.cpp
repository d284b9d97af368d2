#include "pipeline/preview/survey.h"

#include <algorithm>
#include <cmath>

#include "pipeline/views/tiles.h"

namespace lamina::preview {
namespace {

/// The fractional parts of the multiples of an irrational number leave no large gap, however many there are.
Index scattered(Index number, double irrational, Index length) {
  return static_cast<Index>(std::fmod(0.5 + static_cast<double>(number) * irrational, 1) *
                            static_cast<double>(length));
}

/// It has few rows, since a file may have to decode all of each.
Box spotIn(Box slice, Index number) {
  const auto place = [&](Range all, Index side, double irrational) {
    const Index first = scattered(number, irrational, all.size()) / side * side;
    return Range{first, first + side}.within(all);
  };
  slice.y = place(slice.y, 32, 0.7548776662466927);
  slice.x = place(slice.x, 512, 0.5698402909980532);
  return slice;
}

}  // namespace

std::vector<Box> spotsIn(const Box& slice, Index count) {
  std::vector<Box> spots(count);
  for (Index i = 0; i < count; ++i) spots[i] = spotIn(slice, i);
  return spots;
}

std::vector<Box> sampleOf(const StackInfo& stack, Index c, Index budget_bytes) {
  constexpr Index kSpots = 96;
  constexpr Index kLeastSlices = 8;
  constexpr Index kVoxelsCounted = Index{1} << 27;
  const Shape& shape = stack.shape;
  const Index planes = shape.t * shape.z;
  const bool huge = views::isHuge(stack, budget_bytes);
  const Index count = huge ? kSpots : std::max(kLeastSlices, kVoxelsCounted / (shape.y * shape.x));
  if (!huge && (planes <= 2 * count || planes * stack.planeBytes() <= budget_bytes)) return {};
  std::vector<Box> sample(count);
  for (Index i = 0; i < count; ++i) {
    // Equal steps could meet every volume at the same depth.
    const Index plane = (i * planes + scattered(i, 0.4142135623730951, planes)) / count;
    const Box slice = shape.volume(plane / shape.z, c).slice(plane % shape.z);
    sample[i] = huge ? spotIn(slice, kSpots + i) : slice;
  }
  return sample;
}

Box pieceAt(const Box& area, Index z, Index y, Index voxels) {
  const Index slices = voxels / (area.y.size() * area.x.size());
  if (slices > 0 && y == area.y.begin) return area.withZ(Range{z, z + slices}.within(area.z));
  Box band = area.slice(z);
  band.y = Range{y, y + std::max<Index>(1, voxels / area.x.size())}.within(area.y);
  return band;
}

Survey::Survey(const Shape& shape, Index t, Index c, Histogram first_look, std::vector<Box> sample)
    : shape_(shape),
      first_t_(t),
      c_(c),
      sample_(std::move(sample)),
      first_look_(std::make_shared<Histogram>(std::move(first_look))),
      tally_{first_look_, Completeness::OneSlice} {}

double Survey::fraction() const {
  if (!sample_.empty()) return static_cast<double>(boxes_done_) / static_cast<double>(sample_.size());
  return static_cast<double>((volumes_done_ * shape_.z + z_) * shape_.y + y_) /
         static_cast<double>(shape_.t * shape_.z * shape_.y);
}

Box Survey::nextPiece(Index voxels) const {
  if (!sample_.empty()) return sample_[boxes_done_];
  return pieceAt(shape_.volume((first_t_ + volumes_done_) % shape_.t, c_), z_, y_, voxels);
}

bool Survey::passOver(const Box& piece) {
  if (!sample_.empty()) return ++boxes_done_ == sample_.size();
  y_ = piece.y.end % shape_.y;
  if (y_ == 0) z_ = piece.z.end % shape_.z;
  if (y_ == 0 && z_ == 0) ++volumes_done_;
  return volumes_done_ == shape_.t;
}

void Survey::addPicture(const Histogram& counts) {
  has_picture_ = true;
  first_look_ = std::make_shared<Histogram>(combine(*first_look_, counts));
  tally_.histogram = std::make_shared<Histogram>(combine(sum_, *first_look_));
}

bool Survey::add(const Box& piece, const Histogram& counts) {
  sum_ = combine(sum_, counts);
  if (passOver(piece)) {
    if (!sample_.empty()) sum_ = combine(sum_, *first_look_);
    tally_ = {std::make_shared<Histogram>(std::move(sum_)), Completeness::Whole};
    first_look_.reset();
    return true;
  }
  const auto now = std::chrono::steady_clock::now();
  if (now - told_at_ < std::chrono::milliseconds(400)) return false;
  told_at_ = now;
  // The slice on show may not have had its turn yet.
  tally_ = {std::make_shared<Histogram>(combine(sum_, *first_look_)), Completeness::Part};
  return true;
}

}  // namespace lamina::preview
