#include <algorithm>
#include <cmath>

#include "ops/kernels/statistics.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Kernels add to what is there, and this takes more than 32 bits.
constexpr std::uint64_t kCountedBefore = 0xFFFF'FFFFU;

::testing::AssertionResult sameCounts(const Counts& found, const Counts& expected) {
  const auto [mine, theirs] = std::ranges::mismatch(found, expected);
  if (mine == found.end()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << concat("Count ", mine - found.begin(), " of ", found.size(), " grew by ",
                   static_cast<Index>(*mine - kCountedBefore), ", not ", *theirs - kCountedBefore);
}

void forEachValue(const Volume& volume, const std::function<void(double)>& visit) {
  forEachVoxel(volume.box(), [&](Index z, Index y, Index x) { visit(volume.at(z, y, x)); });
}

class StatisticsKernel : public KernelTest {
 protected:
  ::testing::AssertionResult findsRange(const Volume& input, const Block& block,
                                        Interval before = {kInfinity, -kInfinity}) const {
    Interval expected = before;
    forEachValue(input, [&](double value) {
      if (std::isfinite(value)) expected = {std::min(expected.low, value), std::max(expected.high, value)};
    });
    Interval found = before;
    launch(FindRange{&found}, {block});
    return ::testing::AssertionResult(found == expected) << concat(
               "The range is ", found.low, " to ", found.high, ", not ", expected.low, " to ", expected.high);
  }

  ::testing::AssertionResult countsValues(const Volume& input, const Block& block) const {
    Counts found(std::size_t{1} << 8 * sampleBytes(input.type()), kCountedBefore);
    Counts expected = found;
    forEachValue(input, [&, lowest = limitsOf(input.type()).low](double value) {
      ++expected[static_cast<std::size_t>(value - lowest)];
    });
    launch(CountValues{found}, {block});
    return sameCounts(found, expected) << ", by value";
  }

  ::testing::AssertionResult countsBins(const Volume& input, const Block& block, const Bins& bins) const {
    std::vector<double> lower_edges(bins.count);
    for (int bin = 0; bin < bins.count; ++bin) lower_edges[bin] = bins.edge(bin);
    Counts found(bins.count, kCountedBefore);
    Counts expected = found;
    forEachValue(input, [&](double value) {
      if (value >= bins.range.low && value <= bins.range.high) {
        ++expected[std::ranges::upper_bound(lower_edges, value) - lower_edges.begin() - 1];
      }
    });
    launch(CountBins{bins, found}, {block});
    return sameCounts(found, expected) << concat(", in bins from ", bins.range.low, " to ", bins.range.high);
  }

  ::testing::AssertionResult isRightByEveryKernel(const Volume& input, const Block& block) const {
    const SampleType type = input.type();
    auto right = findsRange(input, block);
    if (right) right = countsBins(input, block, {limitsOf(type), 256});
    if (right) right = countsBins(input, block, {{-200, 777.7}, 100});
    if (right && !isFloat(type) && sampleBytes(type) <= 2) right = countsValues(input, block);
    return right << "\n" << nameOf(type) << ", " << describeBox(input.box());
  }

  ::testing::AssertionResult isRightByEveryKernel(const Volume& input) const {
    return isRightByEveryKernel(input, toBlock(input));
  }
};

TEST_P(StatisticsKernel, EveryTypeAtOddSizes) {
  for (const SampleType type : kSampleTypes) {
    for (const Size& size : kOddSizes) {
      ASSERT_TRUE(isRightByEveryKernel(awkwardVolume(boxOf(size), type, 1)));
      // The poison in the padding lies above these.
      ASSERT_TRUE(isRightByEveryKernel(Volume::random(boxOf(size), type, 2, {5, 100})));
    }
  }
}

TEST_P(StatisticsKernel, VeryLongAxes) {
  for (const Size& size : kLongSizes)
    ASSERT_TRUE(isRightByEveryKernel(Volume::random(boxOf(size), SampleType::Int16, 3)));
}

TEST_P(StatisticsKernel, PartsOfAStack) {
  for (const SampleType type : kSampleTypes) {
    for (const Box& part : partsOfStack()) {
      const Volume input = Volume::random(part, type, 4, {-100, 100});
      ASSERT_TRUE(isRightByEveryKernel(input, toScatteredBlock(input)));
    }
  }
}

// Enough of one value to overflow a 16-bit counter in each of a large GPU's multiprocessors.
TEST_P(StatisticsKernel, ConstantDataOverflowsNoCounter) {
  const Box box = boxOf({40, 1000, 1001});
  for (const SampleType type : {SampleType::UInt8, SampleType::UInt16}) {
    for (const int byte : {0, 255}) {
      SCOPED_TRACE(concat(nameOf(type), ", every byte ", byte));
      const Block block = pool().allocate({box, type});
      backend().upload(block, [&](Index, const PlaneView& plane) {
        for (Index y = 0; y < plane.height; ++y) std::memset(plane.row(y), byte, plane.rowBytes());
      });
      Counts values(std::size_t{1} << 8 * sampleBytes(type), kCountedBefore);
      Counts bins(256, kCountedBefore);
      for (Counts* counts : {&values, &bins}) {
        Counts expected = *counts;
        (byte == 0 ? expected.front() : expected.back()) += box.voxels();
        launch(
            counts == &values ? Kernel(CountValues{values}) : Kernel(CountBins{{limitsOf(type), 256}, bins}),
            {block});
        ASSERT_TRUE(sameCounts(*counts, expected));
      }
    }
  }
}

TEST_P(StatisticsKernel, TwoNeighbouringValuesOverflowNoCounter) {
  const Volume input = Volume::random(boxOf({3, 1000, 1001}), SampleType::UInt16, 5, {1000, 1001});
  ASSERT_TRUE(countsValues(input, toBlock(input)));
}

TEST_P(StatisticsKernel, FindsExtremesInTheFirstAndTheLastVoxel) {
  for (const SampleType type : kSampleTypes) {
    Volume input = Volume::constant(boxOf({3, 70, 1031}), type, 50);
    input.set(0, 0, 0, 99);
    input.set(2, 69, 1030, -7);
    ASSERT_TRUE(findsRange(input, toBlock(input))) << nameOf(type);
  }
}

TEST_P(StatisticsKernel, ARangeOnlyWidens) {
  const Volume input = Volume::random(boxOf({2, 5, 77}), SampleType::Float64, 6, {-30, -10});
  for (const Interval before : {Interval{-100, 100}, Interval{-20, 5}, Interval{-50, -20}}) {
    ASSERT_TRUE(findsRange(input, toBlock(input), before));
  }
}

TEST_P(StatisticsKernel, NothingFiniteChangesNothing) {
  for (const SampleType type : {SampleType::Float16, SampleType::Float32, SampleType::Float64}) {
    Volume input = Volume::constant(boxOf({2, 5, 77}), type, kNan);
    input.sprinkle({kInfinity, -kInfinity}, 0.5, 7);
    ASSERT_TRUE(isRightByEveryKernel(input));
  }
}

TEST_P(StatisticsKernel, ValuesOnAndBesideTheEdgesOfBins) {
  for (const int count : {1, 2, 7, 256, CountBins::kMostBins}) {
    const Bins bins{{-0.3, 1234.1}, count};
    const Volume edges =
        tabulate(boxOf({1, 3, count + 1}), SampleType::Float64, [&](Index, Index y, Index x) {
          const double edge = bins.edge(static_cast<int>(x));
          return std::nextafter(edge, edge + y - 1);
        });
    ASSERT_TRUE(countsBins(edges, toBlock(edges), bins));
  }
}

LAMINA_ON_EACH_BACKEND(StatisticsKernel);

}  // namespace
}  // namespace lamina::testing
