#include <random>

#include "pipeline/preview/survey.h"
#include "pipeline/views/tiles.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/pattern_source.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

constexpr Index kMiB = Index{1} << 20;

/// The mean of each block that `samples` stand for, unrounded.
Volume meansOfBlocks(const Volume& voxels, const Box& samples, const Zyx<Index>& factor) {
  Volume means(samples, SampleType::Float64);
  forEachVoxel(samples, [&](Index z, Index y, Index x) {
    double sum = 0;
    forEachVoxel(boxOf(factor), [&](Index dz, Index dy, Index dx) {
      sum += voxels.at(z * factor.z + dz, y * factor.y + dy, x * factor.x + dx);
    });
    means.set(z, y, x, sum / static_cast<double>(boxOf(factor).voxels()));
  });
  return means;
}

views::Patch wholePatch(Evaluator& evaluator, const views::Seen& seen, Range y, Range x, Index coarseness,
                        Index z = 0) {
  const Shape& shape = seen.node->info.shape;
  views::TiledWindow window(evaluator, {seen}, 0, z, {shape.y, shape.x, y, x, coarseness},
                            evaluator.memory().budget_bytes / 8);
  while (window.voxelsMissing() > 0) window.advance({});
  EXPECT_EQ(window.fraction(), 1);
  return window.patch({});
}

using Reduction = BackendTest;

TEST_P(Reduction, AWindowHasTheMeansOfTheTrueResult) {
  const Volume volume = Volume::random(boxOf({1, 541, 6301}), SampleType::UInt16, 3);
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto someOf = [&](Index length) {
    const auto [first, last] = std::minmax({Index(random() % length), Index(random() % length)});
    return Range{first, last + 1};
  };
  for (const char* steps : {"", "gaussian sigma=2"}) {
    const NodePtr node = graphOf(std::make_shared<MemorySource>(volume), steps).result();
    Evaluator roomy(sharedBackend());
    const Volume result = readBox(roomy, *node, volume.box());
    for (const Index coarseness : {1, 2, 3, 7, 9}) {
      Evaluator evaluator(sharedBackend(), 64 * kMiB);
      const Range y = someOf(541);
      const Range x = someOf(6301);
      const auto [sampling, blocks] = wholePatch(evaluator, {node}, y, x, coarseness);
      const Index factor = sampling.columns;
      EXPECT_TRUE(sampling.rows == factor && factor <= coarseness && 2 * factor > coarseness) << coarseness;
      const Box& box = blocks.at(0).box;
      EXPECT_TRUE(box.y.contains({y.begin / factor, y.end / factor}));
      EXPECT_TRUE(box.x.contains({x.begin / factor, x.end / factor}));
      // A mean of means is rounded twice.
      EXPECT_TRUE(closeVoxels(toVolume(blocks[0]), meansOfBlocks(result, box, {1, factor, factor}),
                              factor > 1 ? 1 : 0))
          << steps << coarseness;
    }
  }
}

TEST_P(Reduction, LabelsAreNeitherAveragedNorTakenFromAPyramid) {
  const PatternPyramid stack({.y = 2000, .x = 9000}, {2, 4, 8});
  Evaluator evaluator(sharedBackend(), 32 * kMiB);
  const views::Patch patch =
      wholePatch(evaluator, {graphOf(stack.source, "").result(), 0, true}, {0, 2000}, {0, 9000}, 8);
  const Volume labels = toVolume(patch.blocks.at(0));
  ASSERT_EQ(labels.box(), boxOf({1, 250, 1125}));
  Volume expected(labels.box(), SampleType::UInt8);
  // Tiles have every fourth voxel from the third on, and the window every second of those.
  forEachVoxel(labels.box(), [&](Index z, Index y, Index x) {
    expected.set(z, y, x, PatternSource::valueAt(0, 8 * y + 6, 8 * x + 6));
  });
  EXPECT_TRUE(sameVoxels(labels, expected));
  EXPECT_EQ(stack.voxelsRead(), stack.finest->voxelsRead());
}

TEST_P(Reduction, AWindowComesFromTheNearestLevel) {
  const PatternPyramid stack({.y = 40001, .x = 39999}, {3, 9, 27});
  const NodePtr node = graphOf(stack.source, "").result();
  Evaluator evaluator(sharedBackend(), 64 * kMiB);
  for (const auto& [coarseness, factor] : {std::pair{3, 3}, {7, 6}, {10, 9}, {40, 27}}) {
    const auto [sampling, blocks] = wholePatch(evaluator, {node}, {30000, 36000}, {5000, 9000}, coarseness);
    ASSERT_EQ(sampling, (views::Sampling{factor, factor}));
    // In the middle of a square, where only the ramp can differ.
    EXPECT_NEAR(toVolume(blocks.at(0)).at(0, 33280 / factor, 6656 / factor),
                PatternSource::valueAt(0, 33280, 6656), PatternSource::kRamp);
  }
  EXPECT_EQ(stack.finest->voxelsRead(), 0);
  EXPECT_LT(stack.voxelsRead(), 16 * kMiB);
}

TEST_P(Reduction, ThePlaneIsReadOnceForAllCoarseWindowsAndAPanReadsOnlyWhatIsNew) {
  const Shape shape{.y = 6144, .x = 12288};
  const auto source = std::make_shared<PatternSource>(shape);
  const views::Seen seen{graphOf(source, "").result()};
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  Evaluator evaluator(watched, 48 * kMiB);
  for (const Index coarseness : {16, 8, 4})
    wholePatch(evaluator, seen, {0, shape.y}, {0, shape.x}, coarseness);
  EXPECT_EQ(source->voxelsRead(), shape.voxels());

  wholePatch(evaluator, seen, {1024, 2048}, {1024, 3072}, 1);
  wholePatch(evaluator, seen, {1024, 2048}, {1536, 3584}, 1);
  EXPECT_EQ(source->voxelsRead() - shape.voxels(), 1024 * 2560);

  // Other work goes through more than the budget holds.
  for (Index y = 0; y < shape.y; y += 256)
    evaluator.fetch(*seen.node, {0, 0, {0, 1}, {y, y + 256}, {0, shape.x}});
  const Index before = source->voxelsRead();
  wholePatch(evaluator, seen, {0, shape.y}, {0, shape.x}, 8);
  EXPECT_EQ(source->voxelsRead(), before);
  EXPECT_LE(watched->peakBytes(), 48 * kMiB);
}

TEST_P(Reduction, AWindowThatDoesNotFitIsCoarserAndSaysSo) {
  const NodePtr node = graphOf(std::make_shared<PatternSource>(Shape{.y = 3000, .x = 3000}), "").result();
  Evaluator evaluator(sharedBackend(), 16 * kMiB);
  const views::Window all{3000, 3000, {0, 3000}, {0, 3000}, 1};
  EXPECT_EQ(views::TiledWindow(evaluator, {{node}}, 0, 0, all, 9 * kMiB).note(), "");
  EXPECT_EQ(views::TiledWindow(evaluator, {{node}}, 0, 0, all, kMiB).note(),
            "Reduced 4 x 4 to fit the memory budget");
}

TEST_P(Reduction, PlanesAcrossAStackThatDoesNotFitComeFromACopy) {
  const Volume volume = Volume::random(boxOf({61, 67, 515}), SampleType::UInt16, 5, {0, 255});
  const auto source = std::make_shared<MemorySource>(volume);
  const NodePtr node = graphOf(source, "").result();
  for (const bool labels : {false, true}) {
    Evaluator evaluator(sharedBackend(), std::ssize(volume.bytes()) * 3 / 4);
    const Index reads_before = source->reads();
    for (const views::View view : {views::View::XZ, views::View::YZ}) {
      const views::Sighting sighting =
          views::takeSighting(evaluator, {{node, 0, labels}}, 0, 9, {view, 66, 301});
      ASSERT_EQ(sighting.reduction.z, sighting.reduction.x);
      const Index factor = sighting.reduction.x;
      ASSERT_GT(factor, 1);
      EXPECT_TRUE(sighting.note.starts_with("Reduced "));
      EXPECT_EQ(sighting.sampling(), (views::Sampling{factor, factor}));
      const Box copy = boxOf({61 / factor, 67 / factor, 515 / factor});
      const Volume means = meansOfBlocks(volume, copy, sighting.reduction);
      const bool xz = view == views::View::XZ;
      Volume expected(xz ? boxOf({1, copy.z.end, copy.x.end}) : boxOf({1, copy.y.end, copy.z.end}),
                      SampleType::Float64);
      forEachVoxel(expected.box(), [&](Index, Index row, Index column) {
        const auto [z, y, x] =
            xz ? Zyx<Index>{row, copy.y.end - 1, column} : Zyx<Index>{column, row, 301 / factor};
        const auto centre = [factor](Index sample) { return sample * factor + factor / 2; };
        expected.set(0, row, column, labels ? volume.at(centre(z), centre(y), centre(x)) : means.at(z, y, x));
      });
      EXPECT_TRUE(closeVoxels(toVolume(sighting.blocks.at(0)), expected, labels ? 0 : 0.5));
    }
    EXPECT_LE(source->reads() - reads_before, 61);
  }
}

TEST_P(Reduction, AVolumeOfLargePlanesIsReducedInBandsOrFromItsPyramid) {
  const Shape shape{.z = 3, .y = 4200, .x = 8300};
  for (const PatternPyramid& stack : {PatternPyramid(shape, {}), PatternPyramid(shape, {2, 4})}) {
    Evaluator evaluator(sharedBackend(), 12 * kMiB);
    const views::Sighting sighting =
        views::takeSighting(evaluator, {{graphOf(stack.source, "").result()}}, 0, 0, {views::View::Volume});
    const Zyx<Index> factor = sighting.reduction;
    const Volume copy = toVolume(sighting.blocks.at(0));
    ASSERT_EQ(copy.box(), boxOf({3 / factor.z, 4200 / factor.y, 8300 / factor.x}));
    for (const Index at : {500, 3600}) {
      EXPECT_NEAR(copy.at(0, at / factor.y, 2 * at / factor.x),
                  PatternSource::valueAt(0, at, 2 * at) + 3.5 * static_cast<double>(factor.z - 1),
                  PatternSource::kRamp);
    }
    EXPECT_EQ(stack.finest->voxelsRead() == 0, !stack.levels.empty());
  }
}

LAMINA_ON_EACH_BACKEND(Reduction);

TEST(Survey, ASampleIsSmallAndLiesAllThroughTheStack) {
  for (const Shape& shape : {Shape{10, 2, 256, 2048, 2048}, Shape{1, 2, 20, 40001, 39999}}) {
    const std::vector<Box> sample = preview::sampleOf({shape, SampleType::UInt16}, 1, 1024 * kMiB);
    Index voxels = 0;
    std::array<int, 4> by_depth{};
    for (const Box& box : sample) {
      EXPECT_TRUE(shape.contains(box) && box.c == 1);
      voxels += box.voxels();
      ++by_depth.at(4 * box.z.begin / shape.z);
    }
    EXPECT_LE(voxels, 128 * kMiB);
    EXPECT_GT(std::ranges::min(by_depth), 2);
  }
  EXPECT_TRUE(preview::sampleOf({{1, 1, 500, 2048, 2048}, SampleType::UInt8}, 0, 4096 * kMiB).empty());
}

}  // namespace
}  // namespace lamina::testing
