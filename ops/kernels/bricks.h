#pragma once

#include <limits>

#include "core/stack_view.h"

namespace lamina {

/// The least and the greatest value in each brick of a volume, by which rays skip what cannot show. The input
/// has a kernel type or uint32. The output is float32, with two columns for each brick.
struct FindBrickRanges {
  /// A brick also has the first voxels of the next, since values are interpolated up to those.
  static constexpr int kSide = 8;

  /// The voxels of some bricks, along an axis of `length` voxels.
  static constexpr Range voxelsOf(Range bricks, Index length) {
    return Range{bricks.begin * kSide, bricks.end * kSide + 1}.within({0, length});
  }

  /// Of the input.
  Zyx<Index> size{};

  /// NaN is skipped. A brick with nothing else has its least above its greatest.
  template <class T>
  LAMINA_HD void find(const Zyx<Index>& brick, const StackView<const T>& input,
                      const StackView<float>& output) const {
    const Range slices = voxelsOf({brick.z, brick.z + 1}, size.z);
    const Range rows = voxelsOf({brick.y, brick.y + 1}, size.y);
    const Range columns = voxelsOf({brick.x, brick.x + 1}, size.x);
    const int width = static_cast<int>(columns.size());
    T least = std::numeric_limits<T>::max();
    T greatest = std::numeric_limits<T>::lowest();
    for (Index z = slices.begin; z < slices.end; ++z) {
      for (Index y = rows.begin; y < rows.end; ++y) {
        const T* row = &input.at(z, y, columns.begin);
        for (int x = 0; x < width; ++x) {
          least = row[x] < least ? row[x] : least;
          greatest = row[x] > greatest ? row[x] : greatest;
        }
      }
    }
    output.at(brick.z, brick.y, 2 * brick.x) = static_cast<float>(least);
    output.at(brick.z, brick.y, 2 * brick.x + 1) = static_cast<float>(greatest);
  }
};

}  // namespace lamina
