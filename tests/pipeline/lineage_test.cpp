#include "pipeline/lineage.h"

#include <gmock/gmock.h>

#include <random>

#include "cpu/backend.h"
#include "ops/segmentation/corrections.h"
#include "tests/pipeline/graphs.h"

namespace lamina::testing {
namespace {

/// Each voxel holds one of its own coordinates, so whatever a step does to it tells where it came from.
std::shared_ptr<MemorySource> rampAlong(int axis) {
  const StackInfo info{
      .shape = {4, 3, 12, 18, 22}, .type = SampleType::Float32, .calibration = {.spacing = {2, 0.5, 0.5}}};
  std::vector<Volume> volumes;
  for (Index t = 0; t < info.shape.t; ++t) {
    for (Index c = 0; c < info.shape.c; ++c) {
      Volume& volume = volumes.emplace_back(info.shape.volume(t, c), info.type);
      forEachVoxel(volume.box(), [&](Index z, Index y, Index x) {
        volume.set(z, y, x, static_cast<double>(std::array{t, c, z, y, x}.at(axis)));
      });
    }
  }
  return std::make_shared<MemorySource>(info, volumes);
}

TEST(Trail, LeadsFromEachVoxelToWhereItsValueCameFrom) {
  std::mt19937 random(5);
  for (const char* steps :
       {"crop t=1::2 c=1: z=2:9 y=::-2 x=5:", "flip axis=t | flip axis=c | flip axis=y", "flip channels=1",
        "bin factor=2,3,4", "resample scale=1.5,0.6,2.2", "rotate angle=90 | reslice plane=yz",
        "rotate angle=33", "rotate angle=-20 axis=y", "rotate angle=110 axis=x enlarge=false",
        "section turn=20 tilt=35 offset=3", "crop z=3:8 | project method=mean",
        "project method=median axis=t",
        "reslice | median radius=0 | crop z=2: | bin factor=2 | rotate angle=180"}) {
    SCOPED_TRACE(steps);
    for (int axis = 0; axis < 5; ++axis) {
      const NodePtr node = graphOf(rampAlong(axis), steps).result();
      const Trail trail = trailOf(*node);
      const Shape& shape = node->info.shape;
      const auto any = [&](Index length) { return static_cast<Index>(random() % length); };
      // Further out, edges repeat.
      const auto inner = [&](Index length) { return length / 2 + (length < 8 ? 0 : any(3) - 1); };
      Evaluator evaluator(cpu::makeBackend(), Index{64} << 20);
      for (int round = 0; round < 4; ++round) {
        const std::array at{any(shape.t), any(shape.c), inner(shape.z), inner(shape.y), inner(shape.x)};
        Place voxel{};
        std::ranges::copy(at, voxel.begin());
        const Volume volume = readBox(evaluator, *node, shape.volume(at[0], at[1]));
        EXPECT_NEAR(trail.toSource(voxel).at(axis), volume.at(at[2], at[3], at[4]), 1e-4) << axis;

        const Place stored = parsePositions(positionsInSource({{voxel}}, trail)).at(0).at(0);
        EXPECT_THAT(trail.fromSource(stored), ::testing::Pointwise(::testing::DoubleNear(0.1), voxel));
      }
    }
  }
}

TEST(Trail, LongPositionsAreReadBack) {
  const std::vector<PositionGroup> groups = {{{0, 0, 0, 100000, 2.5}, {0, 0, -1, 1e-5, 3000000}}};
  EXPECT_EQ(parsePositions(formatPositions(groups)), groups);
}

}  // namespace
}  // namespace lamina::testing
