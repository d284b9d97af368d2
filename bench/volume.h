#pragma once

#include "pipeline/evaluator.h"

namespace lamina::bench {

/// uint16 slices of 1024 x 1024 in host memory: smooth blobs with shot noise, on a background of 200. About
/// 7.5% of the voxels are above 600.
class Blobs {
 public:
  Blobs(Evaluator& evaluator, Index slices);

  Index slices() const { return shape_.z; }
  /// The first `depth` slices. Where there are too few, they run backwards and forwards again.
  io::Dataset stack(Index depth) const;

 private:
  Shape shape_;
  std::shared_ptr<std::vector<std::uint16_t>> voxels_;
};

/// A Gaussian of 9 x 17 x 17 voxels, for any file that a step names.
io::Dataset makePsf(const std::string& name);

}  // namespace lamina::bench
