#pragma once

#include <atomic>
#include <numeric>

#include "io/levels.h"

namespace lamina::testing {

/// A uint8 stack of any size that takes no memory. It is shown from 0 to 255.
class PatternSource : public io::Source {
 public:
  /// With a `factor`, it is that level of the stack's pyramid, and has the first voxel of each block.
  explicit PatternSource(const Shape& stack, Index factor = 1)
      : info_{.shape = {stack.t, stack.c, stack.z, divideUp(stack.y, factor), divideUp(stack.x, factor)},
              .channels = {{.display_range = Interval{0, 255}}}},
        factor_(factor) {}

  /// Squares of kSide voxels, each with a ramp along x that no reduced copy keeps.
  static constexpr Index kSide = 1024;
  static constexpr Index kRamp = 4;
  static int valueAt(Index z, Index y, Index x) {
    return static_cast<int>((z * 7 + y / kSide * 53 + x / kSide * 29) % 240 + x % kRamp);
  }

  const StackInfo& info() const override { return info_; }
  void read(const Box& slice, const PlaneView& into) const override {
    voxels_read_ += slice.voxels();
    for (Index row = 0; row < into.height; ++row) {
      const Index y = (slice.y.begin + row) * factor_;
      if (row > 0 && y / kSide == (y - factor_) / kSide) {
        std::memcpy(into.row(row), into.row(row - 1), into.width);
        continue;
      }
      for (Index x = 0; x < into.width; ++x)
        into.row<std::uint8_t>(row)[x] = valueAt(slice.z.begin, y, (slice.x.begin + x) * factor_);
    }
  }

  Index voxelsRead() const { return voxels_read_; }

 private:
  StackInfo info_;
  Index factor_;
  mutable std::atomic<Index> voxels_read_ = 0;
};

/// A PatternSource with levels.
struct PatternPyramid {
  PatternPyramid(const Shape& shape, std::initializer_list<Index> factors)
      : finest(std::make_shared<PatternSource>(shape)) {
    for (const Index factor : factors) levels.push_back(std::make_shared<PatternSource>(shape, factor));
    source = io::withLevels("pattern", finest, {levels.begin(), levels.end()});
  }

  Index voxelsRead() const {
    return std::accumulate(levels.begin(), levels.end(), finest->voxelsRead(),
                           [](Index sum, const auto& level) { return sum + level->voxelsRead(); });
  }

  std::shared_ptr<PatternSource> finest;
  std::vector<std::shared_ptr<PatternSource>> levels;
  std::shared_ptr<const io::Source> source;
};

}  // namespace lamina::testing
