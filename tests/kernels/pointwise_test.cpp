#include <cmath>

#include "ops/kernels/pointwise.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

constexpr auto kOperators =
    std::to_array<std::pair<Operator, const char*>>({{Operator::Add, "add"},
                                                     {Operator::Subtract, "subtract"},
                                                     {Operator::Multiply, "multiply"},
                                                     {Operator::Divide, "divide"},
                                                     {Operator::Min, "min"},
                                                     {Operator::Max, "max"},
                                                     {Operator::Power, "power"},
                                                     {Operator::AbsDifference, "absolute difference"},
                                                     {Operator::Log, "log"},
                                                     {Operator::Sqrt, "sqrt"},
                                                     {Operator::Invert, "invert"}});

double combined(Operator op, SampleType type, double own, double other) {
  const bool either_nan = std::isnan(own) || std::isnan(other);
  // clang-format off
  switch (op) {
    case Operator::Add: return own + other;
    case Operator::Subtract: return own - other;
    case Operator::Multiply: return own * other;
    case Operator::Divide: return own / other;
    case Operator::Min: return either_nan ? kNan : std::min(own, other);
    case Operator::Max: return either_nan ? kNan : std::max(own, other);
    case Operator::Power: return std::pow(own, other);
    case Operator::AbsDifference: return std::abs(own - other);
    case Operator::Log: return std::log(own);
    case Operator::Sqrt: return std::sqrt(own);
    case Operator::Invert: return isUnsigned(type) ? limitsOf(type).high - own : -own;
  }
  // clang-format on
  return kNan;
}

class PointwiseKernel : public KernelTest {
 protected:
  ::testing::AssertionResult isRight(const Arithmetic& kernel, const std::vector<Volume>& inputs) const {
    const Volume& input = inputs[0];
    const Volume found = resultOf(kernel, inputs, {input.box(), input.type()});
    const Volume expected = tabulate(input.box(), input.type(), [&](Index z, Index y, Index x) {
      return combined(kernel.op, input.type(), input.at(z, y, x),
                      inputs.size() > 1 ? inputs[1].at(z, y, x) : kernel.operand);
    });
    // Libraries differ in the last digit of these two.
    if (kernel.op != Operator::Power && kernel.op != Operator::Log) return sameVoxels(found, expected);
    return isFloat(input.type()) ? closeVoxels(found, expected, 2e-45, 2e-7)
                                 : closeVoxels(found, expected, 1);
  }

  ::testing::AssertionResult isRight(const Convert& kernel, const Volume& input, SampleType to) const {
    const Volume expected = tabulate(input.box(), to, [&](Index z, Index y, Index x) {
      return input.at(z, y, x) * kernel.rescale.slope + kernel.rescale.intercept;
    });
    return sameVoxels(resultOf(kernel, {input}, {input.box(), to}), expected)
           << "\nconvert from " << nameOf(input.type()) << " x " << kernel.rescale.slope << " + "
           << kernel.rescale.intercept;
  }

  ::testing::AssertionResult isRight(const Threshold& kernel, const Volume& input) const {
    const Volume expected = tabulate(input.box(), SampleType::UInt8, [&](Index z, Index y, Index x) {
      const double value = input.at(z, y, x);
      return !std::isnan(value) && (value > kernel.level) != kernel.below ? 255 : 0;
    });
    return sameVoxels(resultOf(kernel, {input}, {input.box(), SampleType::UInt8}), expected)
           << "\nthreshold of " << nameOf(input.type()) << (kernel.below ? " below " : " above ")
           << kernel.level;
  }

  void checkEachKernelAt(SampleType type, const Size& size) const {
    SCOPED_TRACE(describeCase(type, size));
    const Volume input = awkwardVolume(boxOf(size), type, 1);
    ASSERT_TRUE(isRight({Operator::Subtract}, {input, awkwardVolume(input.box(), type, 2)})) << "subtract";
    ASSERT_TRUE(isRight(Convert{{0.5, 3}}, input, isFloat(type) ? SampleType::UInt8 : SampleType::Float32));
    ASSERT_TRUE(isRight(Threshold{100}, input));
  }
};

TEST_P(PointwiseKernel, EveryOperatorWithANumber) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = awkwardVolume(boxOf({2, 7, 131}), type, 3);
    for (const auto& [op, name] : kOperators) {
      for (const double operand : {0.0, 0.5, 2.0, -1.0, 100.25, -40'000.0, 1e300}) {
        ASSERT_TRUE(isRight({op, operand}, {input})) << name << " " << operand;
      }
    }
  }
}

TEST_P(PointwiseKernel, EveryOperatorWithASecondInput) {
  const Box box = boxOf({2, 23, 131});
  for (const SampleType type : kKernelTypes) {
    for (const SampleType second : {type, SampleType::Float32}) {
      const std::vector inputs = {awkwardVolume(box, type, 4), awkwardVolume(box, second, 5)};
      for (const auto& [op, name] : kOperators)
        ASSERT_TRUE(isRight({op, 7}, inputs)) << name << " with " << nameOf(second);
    }
  }
}

TEST_P(PointwiseKernel, ConvertsEveryTypeToEveryKernelType) {
  for (const SampleType from : kSampleTypes) {
    for (const Volume& input : {awkwardVolume(boxOf({2, 7, 531}), from, 6),
                                Volume::random(boxOf({1, 3, 77}), from, 7, {-300, 300})}) {
      for (const SampleType to : kKernelTypes) {
        for (const Rescale& rescale :
             {Rescale{}, Rescale{0.5, 0}, Rescale{1, -32'768}, Rescale{-0.0137, 99.9}}) {
          ASSERT_TRUE(isRight(Convert{rescale}, input, to));
        }
      }
    }
  }
}

TEST_P(PointwiseKernel, ThresholdsAboveAndBelow) {
  for (const SampleType type : kKernelTypes) {
    const Volume input = awkwardVolume(boxOf({2, 7, 131}), type, 8);
    for (const double level : {0.0, 1.0, -1.0, 99.5, limitsOf(type).low, limitsOf(type).high, -kInfinity}) {
      for (const bool below : {false, true})
        ASSERT_TRUE(isRight(Threshold{static_cast<float>(level), below}, input));
    }
  }
}

TEST_P(PointwiseKernel, EveryTypeAtOddSizes) {
  for (const SampleType type : kKernelTypes) {
    for (const Size& size : kOddSizes) ASSERT_NO_FATAL_FAILURE(checkEachKernelAt(type, size));
  }
}

TEST_P(PointwiseKernel, VeryLongAxes) {
  for (const Size& size : kLongSizes) ASSERT_NO_FATAL_FAILURE(checkEachKernelAt(SampleType::UInt8, size));
}

TEST_P(PointwiseKernel, PartsMatchTheWhole) {
  const Volume floats = awkwardVolume(boxOf(kCutSize), SampleType::Float32, 9);
  for (const SampleType type : kSampleTypes) {
    SCOPED_TRACE(nameOf(type));
    const Volume input = awkwardVolume(floats.box(), type, 10);
    ASSERT_TRUE(partsMatchWhole(Convert{{0.3, 1}}, {input}, SampleType::Float32)) << "convert";
    if (!isKernelType(type)) continue;
    ASSERT_TRUE(partsMatchWhole(Arithmetic{Operator::Add}, {input, floats}, type)) << "add";
    ASSERT_TRUE(partsMatchWhole(Threshold{100}, {input}, SampleType::UInt8)) << "threshold";
  }
}

LAMINA_ON_EACH_BACKEND(PointwiseKernel);

}  // namespace
}  // namespace lamina::testing
