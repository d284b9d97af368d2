// The mean, the minimum and the maximum of a footprint.

#include <cmath>
#include <random>

#include "ops/kernels/extreme.h"
#include "ops/kernels/mean.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

/// `fold(kept, value)` over the values of each neighbourhood that are not NaN, divided by their count if
/// asked.
template <class Fold>
Volume foldedOver(const Footprint& footprint, const Volume& input, const Fold& fold, bool divide = false) {
  Reals<double> values(input);
  return tabulate(input.box(), input.type(), [&](Index z, Index y, Index x) {
    double kept = kNan;
    int count = 0;
    for (const auto& [dz, dy, half_width] : footprint.runs) {
      for (Index dx = -half_width; dx <= half_width; ++dx) {
        const double value = values.nearest({z + dz, y + dy, x + dx});
        if (!std::isnan(value)) kept = count++ == 0 ? value : fold(kept, value);
      }
    }
    return divide ? kept / count : kept;
  });
}

Volume extremesOf(const Footprint& footprint, const Volume& input, bool greatest) {
  return foldedOver(footprint, input,
                    [&](double a, double b) { return greatest ? std::max(a, b) : std::min(a, b); });
}

std::vector<Footprint> smallFootprints() {
  return {Footprint::box({0, 0, 0}), Footprint::box({0, 1, 1}),  Footprint::box({1, 1, 1}),
          Footprint::box({0, 3, 2}), Footprint::ball({0, 4, 4}), Footprint::ball({2, 2, 3})};
}

/// Each with a size at which it is not the whole stack.
std::vector<std::pair<Footprint, Size>> largeFootprints() {
  return {{Footprint::ball({0, 9, 9}), {1, 23, 300}},
          {Footprint::ball({0, 2, 100}), {1, 3, 700}},
          {Footprint::ball({3, 4, 21}), {5, 7, 70}},
          {Footprint::ball({0, 100, 100}), {1, 2, 5}},
          {Footprint::box({0, 30, 0}), {1, 150, 9}}};
}

class NeighbourhoodKernel : public KernelTest {
 protected:
  void expectRight(const Footprint& footprint, const Volume& input) const {
    SCOPED_TRACE(describeCase(input.type(), input.box().size()) + ", radius " +
                 describeZyx(footprint.radius));
    const BlockShape shape{input.box(), input.type()};
    for (const bool greatest : {false, true}) {
      EXPECT_TRUE(sameVoxels(resultOf(Extreme::over(footprint, greatest), {input}, shape),
                             extremesOf(footprint, input, greatest)));
    }
    // Sums of integers are exact in float up to 2^24.
    const double tolerance = isFloat(input.type()) ? 1e-3 : footprint.voxels() <= 256 ? 0 : 1;
    EXPECT_TRUE(closeVoxels(resultOf(Mean{footprint}, {input}, shape),
                            foldedOver(footprint, input, std::plus(), true), tolerance, 1e-6));
  }
};

TEST_P(NeighbourhoodKernel, SmallFootprintsAtOddSizes) {
  std::size_t turn = 0;
  for (const Footprint& footprint : smallFootprints()) {
    for (const Size& size : kOddSizes)
      expectRight(footprint, Volume::random(boxOf(size), kKernelTypes[turn++ % kKernelTypes.size()], 1));
    ++turn;
  }
}

TEST_P(NeighbourhoodKernel, LargeFootprints) {
  for (const auto& [footprint, size] : largeFootprints()) {
    for (const SampleType type : kKernelTypes) expectRight(footprint, Volume::random(boxOf(size), type, 2));
  }
}

TEST_P(NeighbourhoodKernel, VeryLongAxes) {
  for (const Size& size : kLongSizes)
    expectRight(Footprint::ball({1, 1, 1}), Volume::random(boxOf(size), SampleType::UInt16, 3));
}

TEST_P(NeighbourhoodKernel, SkipsNanAndKeepsInfinitiesInPlace) {
  for (const Footprint& footprint : smallFootprints()) {
    for (const double share : {0.01, 0.9, 1.0}) {
      Volume input = Volume::random(boxOf({3, 11, 67}), SampleType::Float32, 4);
      input.sprinkle({kInfinity, -kInfinity, 3e38}, 0.01, 5);
      input.sprinkle({kNan, -kNan}, share, 6);
      expectRight(footprint, input);
    }
  }
}

TEST_P(NeighbourhoodKernel, PassesMakeABoxOfAnyRadius) {
  // A few marks on a plain ground show the box exactly, where noise would leave only its extremes.
  std::mt19937 random(7);
  for (int trial = 0; trial < 60; ++trial) {
    const int axis = trial % 3;
    Size size{3, 6, 11};
    Size radius{trial % 2, trial % 4, trial % 5};
    size[axis] = 400;
    radius[axis] = static_cast<Index>(random() % (trial < 30 ? 40 : 300));
    const SampleType type = kKernelTypes[trial % kKernelTypes.size()];
    const bool greatest = random() % 2 == 0;
    Volume volume = Volume::constant(boxOf(size), type, 50);
    volume.sprinkle({10, 20, 70, 90}, 12.0 / static_cast<double>(volume.box().voxels()), trial);

    Volume expected = volume;
    for (int along = 0; along < 3; ++along) {
      Size line;
      line[along] = radius[along];
      expected = extremesOf(Footprint::box(line), expected, greatest);
    }
    for (const Extreme& pass : Extreme::passesOverBox(radius, greatest))
      volume = resultOf(pass, {volume}, {volume.box(), type});
    ASSERT_TRUE(sameVoxels(volume, expected))
        << describeCase(type, size) << ", radius " << describeZyx(radius);
  }
}

TEST_P(NeighbourhoodKernel, SubtractsTheExtremeFromASecondInputAndSaturates) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = awkwardVolume(boxOf(kCutSize), type, 9);
    const Volume minuend = awkwardVolume(input.box(), type, 10);
    for (const auto& [reach, greatest] : {std::pair{3, false}, {3, true}, {17, true}}) {
      const Footprint footprint = Footprint::box({0, reach, 1});
      Extreme kernel = Extreme::over(footprint, greatest);
      kernel.subtracted = true;
      const Volume extremes = extremesOf(footprint, input, greatest);
      const Volume expected = tabulate(input.box(), type, [&](Index z, Index y, Index x) {
        return minuend.at(z, y, x) - extremes.at(z, y, x);
      });
      EXPECT_TRUE(sameVoxels(resultOf(kernel, {input, minuend}, {input.box(), type}), expected))
          << nameOf(type);
      EXPECT_TRUE(partsMatchWhole(kernel, {input, minuend}, type, footprint.radius)) << nameOf(type);
    }
  }
}

TEST_P(NeighbourhoodKernel, PartsMatchTheWhole) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = awkwardVolume(boxOf(kCutSize), type, 8);
    for (const Footprint& footprint : {Footprint::box({1, 1, 1}), Footprint::ball({1, 3, 37})}) {
      EXPECT_TRUE(partsMatchWhole(Extreme::over(footprint, true), {input}, type, footprint.radius));
      EXPECT_TRUE(partsMatchWhole(Mean{footprint}, {input}, type, footprint.radius));
    }
  }
}

LAMINA_ON_EACH_BACKEND(NeighbourhoodKernel);

}  // namespace
}  // namespace lamina::testing
