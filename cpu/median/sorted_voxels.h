#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <cmath>
#include <vector>

#include "core/stack_view.h"
#include "cpu/median/keys.h"

namespace lamina::cpu {

/// A voxel's key, above its place.
using KeyedVoxel = std::uint64_t;

constexpr std::uint32_t keyOfVoxel(KeyedVoxel voxel) {
  return voxel >> 32;
}
constexpr std::uint32_t placeOfVoxel(KeyedVoxel voxel) {
  return static_cast<std::uint32_t>(voxel);
}

/// The voxels of `box` that are not NaN, in order. A place is the sum of `strides` times the offsets in the
/// box.
template <class T>
std::vector<KeyedVoxel> sortedVoxels(const StackView<T>& in, const Box& box, const Zyx<Index>& strides) {
  std::vector<KeyedVoxel> voxels(box.voxels());
  std::size_t count = 0;
  for (Index z = 0; z < box.z.size(); ++z) {
    for (Index y = 0; y < box.y.size(); ++y) {
      const T* row = &in.at(box.z.begin + z, box.y.begin + y, box.x.begin);
      for (Index x = 0, width = box.x.size(); x < width; ++x) {
        voxels[count] = KeyedVoxel{toKey(row[x])} << 32 | (z * strides.z + y * strides.y + x * strides.x);
        count += std::isnan(row[x]) ? 0 : 1;
      }
    }
  }
  voxels.resize(count);
  hwy::Sorter()(voxels.data(), voxels.size(), hwy::SortAscending());
  return voxels;
}

}  // namespace lamina::cpu
