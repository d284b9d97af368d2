#pragma once

#include "pipeline/evaluator.h"

namespace lamina::bench {

/// uint16 slices of 1024 x 1024 in host memory: smooth blobs with shot noise, on a background of 200. About
/// 7.5% of the voxels are above 600.
io::Dataset makeVolume(Evaluator& evaluator, Index slices);

/// A Gaussian of 9 x 17 x 17 voxels, for any file that a step names.
io::Dataset makePsf(const std::string& name);

}  // namespace lamina::bench
