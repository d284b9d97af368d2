#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/kernels/project.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

struct ProjectionMethod {
  const char* name;
  Fold fold;
  Statistic statistic = Statistic::Sum;
};

constexpr auto kProjectionMethods =
    std::to_array<ProjectionMethod>({{"max", Fold::Max},
                                     {"min", Fold::Min},
                                     {"sum", Fold::Moments, Statistic::Sum},
                                     {"mean", Fold::Moments, Statistic::Mean},
                                     {"std", Fold::Moments, Statistic::Deviation}});

double projectedColumn(const ProjectionMethod& method, std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return kNan;
  if (method.fold == Fold::Max) return std::ranges::max(values);
  if (method.fold == Fold::Min) return std::ranges::min(values);
  const double count = values.size();
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  if (method.statistic == Statistic::Sum) return sum;
  if (method.statistic == Statistic::Mean) return sum / count;
  double squares = 0;
  for (const double value : values) squares += std::pow(value - sum / count, 2);
  return std::sqrt(squares / (count - 1));
}

class ProjectKernel : public KernelTest {
 protected:
  /// The rows and columns of `plane`, from `step` slices at a time.
  Volume project(const ProjectionMethod& method, const Block& input, const Box& plane, Index step) const {
    const auto foldInto = [&](const Block& state) {
      for (Index z = input.box.z.begin; z < input.box.z.end; z += step) {
        launch(FoldProjection{method.fold, z == input.box.z.begin},
               {input.withZ(Range{z, z + step}.within(input.box.z))}, {state});
      }
    };
    if (method.fold != Fold::Moments) return written({plane, input.type}, foldInto);
    const Volume state = written({plane.withZ({0, Moments::kSlices}), SampleType::Float64}, foldInto);
    return resultOf(FinishProjection{method.statistic}, {state}, {plane, SampleType::Float32});
  }

  ::testing::AssertionResult isRight(const Volume& input,
                                     std::span<const ProjectionMethod> methods = kProjectionMethods) const {
    const Box& box = input.box();
    const Block block = toBlock(input);
    for (const ProjectionMethod& method : methods) {
      const std::string where = concat("\n", method.name, " of ", describeCase(input.type(), box.size()));
      SCOPED_TRACE(where);
      const Volume found = project(method, block, box.slice(0), box.z.size());
      const Volume expected = tabulate(found.box(), found.type(), [&](Index, Index y, Index x) {
        std::vector<double> column;
        for (Index z = box.z.begin; z < box.z.end; ++z) column.push_back(input.at(z, y, x));
        return projectedColumn(method, std::move(column));
      });
      auto right = method.fold == Fold::Moments ? closeVoxels(found, expected, 1e-9, 2e-7)
                                                : sameVoxels(found, expected);
      if (!right) return right << where;
    }
    return ::testing::AssertionSuccess();
  }
};

TEST_P(ProjectKernel, EveryTypeAtOddSizes) {
  for (const SampleType type : kKernelTypes) {
    for (const Size& size : kOddSizes) ASSERT_TRUE(isRight(Volume::random(boxOf(size), type, 1)));
  }
}

TEST_P(ProjectKernel, EveryDepthUpToTwenty) {
  for (Index depth = 1; depth <= 20; ++depth) {
    ASSERT_TRUE(isRight(Volume::random(boxOf({depth, 3, 70}), SampleType::Int16, depth)));
  }
}

TEST_P(ProjectKernel, VeryLongAxes) {
  const std::array methods = {kProjectionMethods.front(), kProjectionMethods.back()};
  for (const Size& size : kLongSizes) {
    ASSERT_TRUE(isRight(Volume::random(boxOf(size), SampleType::UInt16, 2), methods));
  }
}

TEST_P(ProjectKernel, SkipsNanAndKeepsInfinity) {
  for (const double share : {0.1, 0.8, 1.0}) {
    Volume input = Volume::random(boxOf({6, 9, 131}), SampleType::Float32, 3);
    input.sprinkle({kInfinity, -kInfinity}, 0.05, 4);
    input.sprinkle({kNan, -kNan}, share, 5);
    ASSERT_TRUE(isRight(input)) << "NaN has a share of " << share;
  }
}

TEST_P(ProjectKernel, ALargeMeanDoesNotSwampASmallDeviation) {
  ASSERT_TRUE(isRight(Volume::random(boxOf({50, 3, 40}), SampleType::Float32, 6, {1e7, 1e7 + 3})));
  ASSERT_TRUE(isRight(Volume::constant(boxOf({50, 3, 40}), SampleType::UInt16, 65'535)));
}

TEST_P(ProjectKernel, PartsAndStepsMatchTheWhole) {
  for (const SampleType type : kKernelTypes) {
    // The input's slices have nothing to do with the state's.
    const Volume input = awkwardVolume(boxOf(kCutSize).withZ({5, 5 + kCutSize.z}), type, 7);
    const Block block = toBlock(input);
    for (const ProjectionMethod& method : kProjectionMethods) {
      const Volume whole = project(method, block, input.box().slice(0), kCutSize.z);
      for (const Box& part : partsOfStack()) {
        SCOPED_TRACE(concat(method.name, " of ", nameOf(type), ", ", describeBox(part.slice(0))));
        const Volume expected = whole.crop(part.slice(0));
        ASSERT_TRUE(sameVoxels(project(method, block, expected.box(), 4), expected))
            << "from the whole, by 4 slices";
        const Block tight = toScatteredBlock(input.crop(part.withZ(input.box().z)));
        ASSERT_TRUE(sameVoxels(project(method, tight, expected.box(), 5), expected))
            << "from the part, by 5 slices";
      }
      ASSERT_TRUE(sameVoxels(project(method, block, whole.box(), 1), whole))
          << method.name << ", slice by slice";
    }
  }
}

LAMINA_ON_EACH_BACKEND(ProjectKernel);

}  // namespace
}  // namespace lamina::testing
