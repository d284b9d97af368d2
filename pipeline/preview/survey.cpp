#include "pipeline/preview/survey.h"

#include <algorithm>

namespace lamina::preview {

Box pieceAt(const Box& area, Index z, Index y, Index voxels) {
  const Index slices = voxels / (area.y.size() * area.x.size());
  if (slices > 0 && y == area.y.begin) return area.withZ(Range{z, z + slices}.within(area.z));
  Box band = area.slice(z);
  band.y = Range{y, y + std::max<Index>(1, voxels / area.x.size())}.within(area.y);
  return band;
}

Survey::Survey(const Shape& shape, Index t, Index c, Histogram first_look)
    : shape_(shape),
      first_t_(t),
      c_(c),
      first_look_(std::make_shared<Histogram>(std::move(first_look))),
      tally_{first_look_, Coverage::OneSlice} {}

double Survey::fraction() const {
  return static_cast<double>((volumes_done_ * shape_.z + z_) * shape_.y + y_) /
         static_cast<double>(shape_.t * shape_.z * shape_.y);
}

Box Survey::nextPiece(Index voxels) const {
  return pieceAt(shape_.volume((first_t_ + volumes_done_) % shape_.t, c_), z_, y_, voxels);
}

bool Survey::add(const Box& piece, const Histogram& counts) {
  sum_ = combine(sum_, counts);
  y_ = piece.y.end % shape_.y;
  if (y_ == 0) z_ = piece.z.end % shape_.z;
  if (y_ == 0 && z_ == 0) ++volumes_done_;

  if (finished()) {
    tally_ = {std::make_shared<Histogram>(std::move(sum_)), Coverage::Whole};
    first_look_.reset();
    return true;
  }
  const auto now = std::chrono::steady_clock::now();
  if (now - told_at_ < std::chrono::milliseconds(400)) return false;
  told_at_ = now;
  // The slice on show may not have had its turn yet.
  tally_ = {std::make_shared<Histogram>(combine(sum_, *first_look_)), Coverage::Part};
  return true;
}

}  // namespace lamina::preview
