// The sums of objects: joining them, and those that are too large to make in a test.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "ops/segmentation/geometry.h"

namespace lamina {
namespace {

/// In closed form, and wrapping as a kernel's do.
MeasureShapes::Shape sumsOfCube(std::uint32_t side) {
  const std::uint64_t n = side;
  const std::uint64_t line = n * (n - 1) / 2;
  MeasureShapes::Shape sums{};
  sums.totals[MeasureShapes::kVoxels] = n * n * n;
  for (int axis = 0; axis < 3; ++axis) {
    sums.totals[MeasureShapes::kFirstMoments + axis] = line * n * n;
    sums.totals[MeasureShapes::kSquares + axis] = line * (2 * n - 1) / 3 * n * n;
    sums.totals[MeasureShapes::kProducts + axis] = line * line * n;
    sums.maxima[MeasureShapes::kLast + axis] = side - 1;
    sums.maxima[MeasureShapes::kFirst + axis] = ~0U;
  }
  return sums;
}

steps::Form formOfCube(std::uint32_t side) {
  return steps::Geometry(steps::VoxelSize({.shape = {.z = side, .y = side, .x = side}}))
      .formOf(sumsOfCube(side));
}

TEST(ObjectSums, GiveTheAxesOfACubeOf8000) {
  for (const double axis : formOfCube(8000).axes)
    EXPECT_NEAR(axis, std::sqrt(20 * (8000.0 * 8000 - 1) / 12), 1e-6);
}

TEST(ObjectSums, GiveNoAxesOrSurfaceWhereTheyMayHaveWrapped) {
  const steps::Form form = formOfCube(11000);
  for (const double axis : form.axes) EXPECT_TRUE(std::isnan(axis));
  EXPECT_TRUE(std::isnan(form.surface));
  EXPECT_EQ(form.volume, 1331e9);
  EXPECT_FALSE(std::isnan(formOfCube(4000).surface));
}

TEST(ObjectSums, AreJoinedInWhateverOrderTheyCome) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<Keyed<Sums<1, 1>>> entries;
    std::map<std::uint64_t, std::uint64_t> wanted;
    // With steps of 1, every key that goes back is a repeat.
    for (std::uint64_t top = 1; std::ssize(entries) < seed / 4; top += 1 + random() % (1 + seed % 2)) {
      for (const std::uint64_t key : {top, 1 + random() % top}) {
        entries.push_back({key, {{random()}, {}}});
        wanted[key] += entries.back().sums.totals[0];
      }
    }
    mergeByKey(entries);
    EXPECT_TRUE(std::ranges::equal(entries, wanted, [](const auto& entry, const auto& pair) {
      return entry.key == pair.first && entry.sums.totals[0] == pair.second;
    })) << seed;
  }
}

TEST(ObjectSums, OfIntensitiesStayApartWhereTheyWouldWrap) {
  constexpr std::uint64_t kVoxels = std::uint64_t{1} << 29;
  constexpr std::int64_t kGreatestValue = (std::int64_t{1} << 31) - 128;
  constexpr int kSlabs = 20;
  std::vector<Keyed<MeasureIntensities::Intensity>> entries(kSlabs,
                                                            {47, {{kVoxels, kVoxels * kGreatestValue}, {}}});
  MeasureIntensities::merge(entries);
  EXPECT_EQ(entries.size(), 3U);
  double sum = 0;
  for (const auto& [key, sums] : entries)
    sum += static_cast<double>(static_cast<std::int64_t>(sums.totals[MeasureIntensities::kSum]));
  EXPECT_EQ(sum / (kSlabs * kVoxels), kGreatestValue);
}

}  // namespace
}  // namespace lamina
