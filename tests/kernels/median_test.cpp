#include <algorithm>
#include <cmath>

#include "ops/kernels/median.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

Footprint disk(double radius) {
  return Footprint::ball({0, radius, radius});
}

std::string describeFootprint(const Footprint& footprint) {
  return concat(footprint.isBox() ? "box" : "ball", " of radius ", describeZyx(footprint.radius));
}

Volume mediansOf(const Footprint& footprint, const Volume& input) {
  Reals<double> values(input);
  std::vector<double> window;
  const auto ranked = [&](std::size_t rank) {
    std::nth_element(window.begin(), window.begin() + rank, window.end());
    return window[rank];
  };
  return tabulate(input.box(), input.type(), [&](Index z, Index y, Index x) {
    window.clear();
    for (const auto& [dz, dy, half_width] : footprint.runs) {
      for (Index dx = -half_width; dx <= half_width; ++dx) {
        const double value = values.nearest({z + dz, y + dy, x + dx});
        if (!std::isnan(value)) window.push_back(value);
      }
    }
    if (window.empty()) return kNan;
    const double upper = ranked(window.size() / 2);
    return window.size() % 2 == 1 ? upper : (ranked(window.size() / 2 - 1) + upper) / 2;
  });
}

/// One for each method that a back end is likely to have.
std::vector<Footprint> typicalFootprints() {
  return {Footprint::box({0, 1, 1}),
          Footprint::box({0, 2, 2}),
          Footprint::box({0, 3, 3}),
          Footprint::box({1, 1, 1}),
          Footprint::box({2, 2, 2}),
          Footprint::box({0, 0, 45}),
          Footprint::box({1, 2, 2}),
          Footprint::ball({2, 2, 2}),
          disk(2),
          disk(7),
          Footprint::ball({1, 1, 1})};
}

class MedianKernel : public KernelTest {
 protected:
  ::testing::AssertionResult isRight(const Footprint& footprint, const Volume& input) const {
    const std::string where =
        concat("\n", describeCase(input.type(), input.box().size()), ", ", describeFootprint(footprint));
    SCOPED_TRACE(where);
    return sameVoxels(resultOf(Median{footprint}, {input}, {input.box(), input.type()}),
                      mediansOf(footprint, input))
           << where;
  }

  ::testing::AssertionResult isRightForEveryType(const Footprint& footprint, const Size& size) const {
    for (const SampleType type : kKernelTypes) {
      if (auto right = isRight(footprint, Volume::random(boxOf(size), type, 1)); !right) return right;
    }
    return ::testing::AssertionSuccess();
  }
};

TEST_P(MedianKernel, SmallBoxesAtOddSizes) {
  for (const Size& radius : {Size{0, 1, 1}, Size{0, 2, 2}, Size{1, 1, 1}}) {
    for (const Size& size : kOddSizes) ASSERT_TRUE(isRightForEveryType(Footprint::box(radius), size));
  }
}

TEST_P(MedianKernel, LargerFootprintsAtOddSizes) {
  std::size_t turn = 0;
  for (const Size& size : kOddSizes) {
    for (const Footprint& footprint : {Footprint::box({0, 3, 3}), disk(4), Footprint::ball({2, 2, 3})}) {
      ASSERT_TRUE(
          isRight(footprint, Volume::random(boxOf(size), kKernelTypes[turn++ % kKernelTypes.size()], 2)));
    }
  }
}

TEST_P(MedianKernel, EveryBoxUpToRadiusTwo) {
  forEachVoxel(boxOf({3, 3, 3}), [&](Index z, Index y, Index x) {
    EXPECT_TRUE(isRightForEveryType(Footprint::box({z, y, x}), {5, 9, 35}));
  });
}

TEST_P(MedianKernel, SquaresAndDisksOfEveryRadiusUpToTen) {
  for (Index radius = 1; radius <= 10; ++radius) {
    ASSERT_TRUE(isRightForEveryType(Footprint::box({0, radius, radius}), {1, 35, 41}));
    ASSERT_TRUE(isRightForEveryType(disk(radius), {1, 35, 41}));
  }
}

TEST_P(MedianKernel, LargeFootprints) {
  ASSERT_TRUE(isRightForEveryType(Footprint::box({0, 15, 15}), {1, 37, 35}));
  ASSERT_TRUE(isRightForEveryType(disk(25), {1, 5, 300}));
  ASSERT_TRUE(isRightForEveryType(Footprint::box({3, 3, 3}), {8, 9, 35}));
  ASSERT_TRUE(isRightForEveryType(Footprint::ball({3, 3, 3}), {5, 70, 67}));
  ASSERT_TRUE(isRightForEveryType(Footprint::ball({4, 9, 11}), {6, 7, 33}));
  ASSERT_TRUE(isRightForEveryType(Footprint::box({0, 0, 150}), {1, 2, 1300}));
  ASSERT_TRUE(isRightForEveryType(Footprint::box({0, 70, 0}), {1, 170, 5}));
  ASSERT_TRUE(isRightForEveryType(Footprint::box({70, 0, 0}), {170, 2, 3}));
}

// The CPU counts up to 4,096 values directly, and more by their ranks.
TEST_P(MedianKernel, LargeBoxesOverFewAndManyValues) {
  for (const auto& [radius, size] :
       {std::pair(Size{0, 19, 19}, Size{1, 131, 9}), std::pair(Size{5, 4, 7}, Size{7, 5, 131})}) {
    const Footprint footprint = Footprint::box(radius);
    ASSERT_TRUE(isRightForEveryType(footprint, size));
    for (const double highest : {2095.0, 2096.0}) {
      Volume input = Volume::random(boxOf(size), SampleType::Int16, 12, {-2000, 2000});
      input.sprinkle({-2000, highest}, 0.9, 13);
      ASSERT_TRUE(isRight(footprint, input));
    }
    Volume holes = Volume::random(boxOf(size), SampleType::Float32, 14);
    holes.sprinkle({kNan, kNan, 0, kInfinity}, 0.6, 15);
    ASSERT_TRUE(isRight(footprint, holes));
    ASSERT_TRUE(isRight(footprint, Volume::constant(boxOf({2, 3, 5}), SampleType::Float32, kNan)));
    ASSERT_TRUE(partsMatchWhole(Median{footprint}, {Volume::random(boxOf(kCutSize), SampleType::UInt16, 16)},
                                SampleType::UInt16, radius));
  }
}

TEST_P(MedianKernel, RadiiBeyondTheStack) {
  // The last has more voxels than a 16-bit counter holds.
  for (const Size& radius : {Size{3, 4, 6}, Size{0, 40, 40}, Size{0, 130, 130}}) {
    ASSERT_TRUE(isRightForEveryType(Footprint::box(radius), {1, 1, 1}));
    ASSERT_TRUE(isRightForEveryType(Footprint::box(radius), {2, 3, 5}));
  }
}

TEST_P(MedianKernel, ManyTilesAlongEveryAxis) {
  const Volume input = Volume::random(boxOf({5, 135, 1100}), SampleType::UInt16, 3);
  ASSERT_TRUE(isRight(Footprint::box({0, 1, 1}), input));
  ASSERT_TRUE(isRight(Footprint::box({1, 1, 1}), input));
}

TEST_P(MedianKernel, VeryLongAxes) {
  for (const Size& size : kLongSizes) {
    const Volume input = Volume::random(boxOf(size), SampleType::UInt16, 4);
    ASSERT_TRUE(isRight(Footprint::box({0, 1, 1}), input));
    ASSERT_TRUE(isRight(Footprint::ball({1, 1, 2}), input));
  }
}

TEST_P(MedianKernel, TiesAndExtremes) {
  const Box box = boxOf({3, 9, 67});
  for (const Footprint& footprint : typicalFootprints()) {
    for (const SampleType type : kKernelTypes) {
      const auto [lowest, highest] = limitsOf(type);
      Volume extremes = Volume::constant(box, type, highest);
      ASSERT_TRUE(isRight(footprint, extremes));
      extremes.sprinkle({lowest, -kInfinity, kInfinity}, 0.7, 5);
      ASSERT_TRUE(isRight(footprint, extremes));
      ASSERT_TRUE(isRight(footprint, Volume::random(box, type, 6, {-2, 2})));
    }
  }
}

TEST_P(MedianKernel, SkipsNan) {
  const Box box = boxOf({3, 11, 67});
  std::vector<Footprint> footprints = typicalFootprints();
  footprints.push_back(Footprint::box({0, 0, 0}));
  footprints.push_back(Footprint::box({0, 10, 10}));
  for (const Footprint& footprint : footprints) {
    for (const double share : {0.002, 0.3, 0.95, 1.0}) {
      Volume input = Volume::random(box, SampleType::Float32, 7);
      input.sprinkle({kInfinity, -kInfinity, 3e38}, 0.1, 8);
      input.sprinkle({kNan, -kNan}, share, 9);
      ASSERT_TRUE(isRight(footprint, input)) << "NaN has a share of " << share;
    }
  }
}

TEST_P(MedianKernel, FindsALoneNanBesideTheEdgeOfATile) {
  Volume input = Volume::random(boxOf({3, 70, 1100}), SampleType::Float32, 10);
  for (const Size& at : {Size{0, 31, 1023}, Size{1, 64, 1024}, Size{2, 69, 1099}})
    input.set(at.z, at.y, at.x, kNan);
  ASSERT_TRUE(isRight(Footprint::box({0, 1, 1}), input));
  ASSERT_TRUE(isRight(Footprint::ball({1, 2, 2}), input));
}

TEST_P(MedianKernel, PartsMatchTheWhole) {
  for (const SampleType type : kKernelTypes) {
    const Volume input =
        isFloat(type) ? awkwardVolume(boxOf(kCutSize), type, 11) : Volume::random(boxOf(kCutSize), type, 11);
    for (const Footprint& footprint : typicalFootprints()) {
      ASSERT_TRUE(partsMatchWhole(Median{footprint}, {input}, type, footprint.radius))
          << nameOf(type) << ", " << describeFootprint(footprint);
    }
  }
}

LAMINA_ON_EACH_BACKEND(MedianKernel);

}  // namespace
}  // namespace lamina::testing
