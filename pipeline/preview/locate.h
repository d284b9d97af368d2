#pragma once

#include "pipeline/evaluator.h"

namespace lamina::preview {

/// An object of which a voxel is wanted.
struct SoughtObject {
  std::uint32_t label = 0;
  Zyx<double> centroid{};
  Box bounds{};
};

/// For each of the objects that is in `labels`, its voxel that is nearest to its centroid. The centroid of a
/// bent object lies outside it. The objects are of one volume.
std::vector<Zyx<Index>> locateObjects(Evaluator& evaluator, const Node& labels,
                                      const std::vector<SoughtObject>& objects, const Job& job);

}  // namespace lamina::preview
