#pragma once

#include "io/arrays/piece_cache.h"
#include "io/nd2/variant.h"

namespace lamina::io::nd2 {

/// The frames of one file, for all its series. A frame is rows of pixels that have all channels side by side.
class Frames {
 public:
  /// `positions` is Chunks::frames. Refuses frames that Lamina cannot decode or that the file cannot hold.
  Frames(std::shared_ptr<const File> file, const Variant& attributes, std::vector<Index> positions);

  const File& file() const { return *file_; }
  /// Of one frame.
  const Shape& shape() const { return shape_; }
  SampleType type() const { return type_; }
  /// Including any gaps, which read as black.
  Index count() const { return std::ssize(positions_); }
  Index gaps() const { return std::ranges::count(positions_, 0); }

  /// When the frame was taken, since the start of the experiment.
  std::optional<double> seconds(Index frame) const;
  /// Only c, y and x of `slice` count.
  void read(Index frame, const Box& slice, const PlaneView& into);

 private:
  Range locatePixels(Index frame) const;
  Piece inflate(Index frame) const;

  std::shared_ptr<const File> file_;
  std::vector<Index> positions_;
  Shape shape_;
  SampleType type_;
  Index row_bytes_;
  bool compressed_;
  PieceCache cache_;
};

}  // namespace lamina::io::nd2
