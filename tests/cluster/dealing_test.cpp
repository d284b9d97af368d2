#include "pipeline/cluster/dealing.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/pipeline/graphs.h"

namespace lamina::testing {
namespace {

TEST(Dealing, ItemsThatAreDueAreSharedByTheirVoxels) {
  std::vector<batch::Item> items;
  for (const Index voxels : {10, 10, 60, 20, 99, 20}) items.push_back({.voxels = voxels, .due = "new"});
  items[4].due.clear();
  using Shares = std::vector<cluster::Share>;
  EXPECT_EQ(cluster::dealItems(items, 9), (Shares{{{0, 1}}, {{1, 2}}, {{2, 3}}, {{3, 4}}, {{5, 6}}}));
  EXPECT_EQ(cluster::dealItems(items, 2), (Shares{{{2, 3}}, {{3, 4}, {5, 6}, {0, 1}, {1, 2}}}));
}

TEST(Dealing, EachMissingPlaneGoesToOneBlockOfOneTask) {
  std::mt19937 random(1);
  const Shape shape{6, 2, 5, 4, 4};
  for (const Index unit : {1, 5}) {
    const char* steps = unit == 1 ? "" : "threshold";
    const cluster::Splitting splitting(recipeOf(steps), graphOf(spottedStack(shape), steps));
    for (int round = 0; round < 200; ++round) {
      std::vector<Range> missing;
      std::vector<Index> expected;
      for (Index plane = 0; plane < shape.planes(); ++plane) {
        if (plane % unit == 0 ? random() % 4 == 0 : expected.empty() || expected.back() != plane - 1)
          continue;
        if (missing.empty() || missing.back().end != plane) missing.push_back({plane, plane});
        ++missing.back().end;
        expected.push_back(plane);
      }
      const Index tasks = 1 + static_cast<Index>(random() % 70);
      const Index block_planes = 1 + static_cast<Index>(random() % 9);
      const std::vector<cluster::Share> shares = cluster::dealPlanes(missing, splitting, tasks, block_planes);
      ASSERT_EQ(std::ssize(shares), std::min(tasks, std::ssize(expected) / unit));
      std::vector<Index> dealt;
      for (const cluster::Share& share : shares) {
        EXPECT_LE(cluster::countIn(share), roundUp(divideUp(std::ssize(expected), tasks), unit));
        for (const Range block : share) {
          EXPECT_EQ(block.begin % unit, 0);
          EXPECT_LE(block.size(), roundUp(block_planes, unit));
          for (Index plane = block.begin; plane < block.end; ++plane) dealt.push_back(plane);
        }
      }
      ASSERT_EQ(dealt, expected);
    }
  }
}

}  // namespace
}  // namespace lamina::testing
