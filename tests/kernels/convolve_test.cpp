#include <cmath>

#include "ops/kernels/convolve.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

/// Positive weights that add up to 1, so that results neither saturate nor lose their digits.
std::vector<float> normalisedWeights(Index radius, const std::function<double(Index)>& weight_at) {
  double total = 0;
  for (Index k = -radius; k <= radius; ++k) total += weight_at(k);
  std::vector<float> weights;
  for (Index k = -radius; k <= radius; ++k) weights.push_back(static_cast<float>(weight_at(k) / total));
  return weights;
}

/// No two weights are alike, none is small, and each axis has its own.
Convolve lopsided(const Size& radius) {
  Convolve kernel;
  for (int axis = 0; axis < 3; ++axis) {
    kernel.weights[axis] =
        normalisedWeights(radius[axis], [&](Index k) { return 1.5 + std::sin(1.7 * k + axis); });
  }
  return kernel;
}

Convolve gaussian(const Size& radius) {
  Convolve kernel;
  for (int axis = 0; axis < 3; ++axis) {
    const double sigma = std::max(0.25, radius[axis] / 4.0);
    kernel.weights[axis] =
        normalisedWeights(radius[axis], [&](Index k) { return std::exp(-0.5 * k * k / (sigma * sigma)); });
  }
  return kernel;
}

template <class Real>
Volume convolvedIn(const Convolve& kernel, const Volume& input, SampleType output_type) {
  Reals<Real> values(input);
  for (int axis = 0; axis < 3; ++axis) {
    Reals<Real> before = values;
    const Index radius = kernel.radius()[axis];
    forEachVoxel(input.box(), [&](Index z, Index y, Index x) {
      Size tap{z, y, x};
      tap[axis] -= radius;
      Real sum = 0;
      for (const Real weight : kernel.weights[axis]) {
        sum = std::fma(weight, before.nearest(tap), sum);
        ++tap[axis];
      }
      values.nearest({z, y, x}) = sum;
    });
  }
  return tabulate(input.box(), output_type, [&](Index z, Index y, Index x) {
    return values.nearest({z, y, x});
  });
}

class ConvolveKernel : public KernelTest {
 protected:
  /// Whether the result is near the one in double, and is the very one that the agreed order gives in float.
  ::testing::AssertionResult isRight(const Convolve& kernel, const Volume& input,
                                     SampleType output_type) const {
    const std::string where = concat("\n", describeCase(input.type(), input.box().size()), " to ",
                                     nameOf(output_type), ", radius ", describeZyx(kernel.radius()));
    SCOPED_TRACE(where);
    const Volume found = resultOf(kernel, {input}, {input.box(), output_type});
    const double magnitude = isFloat(input.type()) ? 1000 : limitsOf(input.type()).high;
    auto result = closeVoxels(found, convolvedIn<double>(kernel, input, output_type),
                              isFloat(output_type) ? 1e-5 * magnitude : 1);
    if (!result) return result << where;
    return sameVoxels(found, convolvedIn<float>(kernel, input, output_type))
           << where << ": near, but not what fused multiply-adds along z, y and x give";
  }

  ::testing::AssertionResult isRight(const Convolve& kernel, SampleType type, const Size& size) const {
    return isRight(kernel, Volume::random(boxOf(size), type, 1), type);
  }
};

TEST_P(ConvolveKernel, EveryTypeAtOddSizes) {
  for (const SampleType type : kKernelTypes) {
    for (const Size& size : kOddSizes) {
      ASSERT_TRUE(isRight(lopsided({0, 2, 3}), type, size));
      ASSERT_TRUE(isRight(lopsided({2, 1, 4}), type, size));
    }
  }
}

TEST_P(ConvolveKernel, SigmaTwoAtOddSizes) {
  for (const Size& size : kOddSizes) {
    ASSERT_TRUE(isRight(gaussian({0, 8, 8}), SampleType::UInt16, size));
    ASSERT_TRUE(isRight(gaussian({8, 8, 8}), SampleType::UInt16, size));
  }
}

TEST_P(ConvolveKernel, EveryMixOfAxesToBothOutputTypes) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = Volume::random(boxOf({7, 13, 141}), type, 2);
    for (Index axes = 0; axes < 8; ++axes) {
      const Convolve kernel = lopsided({(axes >> 2 & 1) * 3, (axes >> 1 & 1) * 5, (axes & 1) * 6});
      ASSERT_TRUE(isRight(kernel, input, type));
      ASSERT_TRUE(isRight(kernel, input, SampleType::Float32));
    }
  }
}

TEST_P(ConvolveKernel, EveryRadiusUpToForty) {
  for (Index radius = 1; radius <= 40; ++radius) {
    const SampleType type = kKernelTypes[radius % kKernelTypes.size()];
    ASSERT_TRUE(isRight(lopsided({0, radius, radius}), type, {1, 2 * radius + 7, 150}));
    ASSERT_TRUE(isRight(lopsided({radius, 0, 0}), type, {2 * radius + 7, 2, 37}));
    ASSERT_TRUE(isRight(lopsided({radius, radius, radius}), type, {7, 11, 70}));
  }
}

TEST_P(ConvolveKernel, LargeRadii) {
  std::size_t turn = 0;
  for (const Index radius : {48, 63, 64, 65, 127, 128, 129, 257, 300}) {
    const SampleType type = kKernelTypes[turn++ % kKernelTypes.size()];
    ASSERT_TRUE(isRight(lopsided({0, 0, radius}), type, {1, 3, 1100}));
    ASSERT_TRUE(isRight(lopsided({0, radius, 1}), type, {1, 2 * radius + 21, 5}));
    ASSERT_TRUE(isRight(lopsided({radius, 1, 0}), type, {2 * radius + 21, 2, 3}));
    ASSERT_TRUE(isRight(lopsided({radius, radius, radius}), type, {3, 5, 133}));
  }
}

TEST_P(ConvolveKernel, RadiiBeyondTheStack) {
  for (const SampleType type : kKernelTypes) {
    for (const Size& size : {Size{1, 1, 1}, Size{2, 3, 5}}) {
      for (const Index radius : {8, 33, 300})
        ASSERT_TRUE(isRight(lopsided({radius, radius, radius}), type, size));
    }
  }
}

TEST_P(ConvolveKernel, ManyTilesAlongEveryAxis) {
  ASSERT_TRUE(isRight(gaussian({3, 2, 2}), SampleType::UInt16, {37, 135, 530}));
  ASSERT_TRUE(isRight(gaussian({8, 8, 8}), SampleType::UInt16, {150, 41, 70}));
}

// A GPU walks these only along axes of two radii or more.
TEST_P(ConvolveKernel, MiddlingRadiiOnLongAxesAndInParts) {
  for (const SampleType type : kKernelTypes) {
    ASSERT_TRUE(isRight(lopsided({0, 24, 24}), type, {2, 75, 545}));
    ASSERT_TRUE(isRight(lopsided({1, 32, 32}), type, {2, 139, 263}));
    ASSERT_TRUE(isRight(lopsided({32, 0, 0}), type, {139, 2, 263}));

    const Convolve kernel = lopsided({24, 24, 24});
    const Volume input = Volume::random(boxOf({53, 60, 80}), type, 6);
    const Volume whole = resultOf(kernel, {input}, {input.box(), type});
    const Box part{.z = {3, 52}, .y = {5, 58}, .x = {32, 71}};
    ASSERT_TRUE(sameVoxels(resultOf(kernel, {input}, {part, type}), whole.crop(part))) << nameOf(type);
  }
  ASSERT_TRUE(isRight(lopsided({30, 17, 28}), SampleType::UInt16, {61, 57, 9}));
}

TEST_P(ConvolveKernel, VeryLongAxes) {
  for (const Size& size : kLongSizes) ASSERT_TRUE(isRight(lopsided({2, 2, 2}), SampleType::UInt16, size));
  ASSERT_TRUE(isRight(lopsided({0, 2, 2}), SampleType::UInt8, kLongSizes[0]));
}

TEST_P(ConvolveKernel, SaturatesAndRoundsTiesToEven) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = Volume::random(boxOf({3, 9, 77}), type, 3);
    ASSERT_TRUE(isRight({{{1}, {-1, 3, -1}, {-0.5F, 1, 0.5F}}}, input, type));
    ASSERT_TRUE(isRight({{{1}, {1}, {0.5F, 0, 0.5F}}}, input, type));
  }
}

TEST_P(ConvolveKernel, ASingleWeightScales) {
  ASSERT_TRUE(isRight({{{0.5F}, {3}, {0.25F}}}, SampleType::UInt16, {3, 9, 77}));
}

TEST_P(ConvolveKernel, NanAndInfinitySpreadAsFarAsTheWeightsAndNoFurther) {
  Volume input = Volume::random(boxOf({21, 50, 150}), SampleType::Float32, 4);
  input.sprinkle({kNan, kInfinity, -kInfinity}, 2e-4, 4);
  for (const Size& radius :
       {Size{0, 1, 1}, Size{4, 4, 4}, Size{8, 8, 8}, Size{0, 16, 16}, Size{0, 3, 5}, Size{1, 2, 3},
        Size{5, 7, 0}, Size{3, 11, 19}, Size{0, 24, 24}, Size{0, 22, 24}}) {
    ASSERT_TRUE(isRight(lopsided(radius), input, SampleType::Float32));
  }
}

TEST_P(ConvolveKernel, PartsMatchTheWhole) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = Volume::random(boxOf(kCutSize), type, 5);
    for (const Size& radius : {Size{0, 0, 0}, Size{0, 3, 2}, Size{2, 0, 0}, Size{0, 8, 8}, Size{2, 8, 8},
                               Size{8, 8, 8}, Size{3, 17, 40}}) {
      ASSERT_TRUE(partsMatchWhole(lopsided(radius), {input}, type, radius))
          << nameOf(type) << ", radius " << describeZyx(radius);
    }
  }
}

LAMINA_ON_EACH_BACKEND(ConvolveKernel);

}  // namespace
}  // namespace lamina::testing
