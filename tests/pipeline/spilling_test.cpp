// Global steps in the scratch folder. Their results in memory are checked against SciPy in tests/python.

#include <gmock/gmock.h>

#include <random>

#include "core/text.h"
#include "pipeline/spill_file.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

Range someOf(Range all, std::mt19937& random) {
  const Index begin = random() % all.end;
  return {begin, begin + 1 + static_cast<Index>(random() % (all.end - begin))};
}

TEST(SpillFile, GivesBackWhatWasWrittenInAnyBoxes) {
  std::mt19937 random(3);
  const Box volume = boxOf({3, 70, 1500});
  const std::shared_ptr<Spill> spill = makeSpillFile({volume, SampleType::UInt32});
  ASSERT_LT(spill->bandRows(), volume.y.size() / 2);
  Volume expected(volume, SampleType::UInt32);
  for (int round = 0; round < 30; ++round) {
    const Box box = Box{0, 0, {}, someOf(volume.y, random), someOf(volume.x, random)}.slice(random() % 3);
    // Zeros, values that compress, and values that do not.
    Volume part = Volume::random(box, SampleType::UInt32, round, {0, std::array{0.0, 1.0, 4e9}[round % 3]});
    spill->write(box, part.plane(box.z.begin));
    copyPlane(part.plane(box.z.begin), expected.plane(box.z.begin).region(box.y, box.x));

    const Box other = Box{0, 0, box.z, someOf(volume.y, random), someOf(volume.x, random)};
    Volume found(other, SampleType::UInt32);
    spill->read(other, found.plane(other.z.begin));
    ASSERT_TRUE(sameVoxels(found, expected.crop(other))) << "in round " << round;
  }
}

class SpilledSteps : public BackendTest {
 protected:
  /// Smoothed noise: objects that branch, wind up and down, and have holes.
  static std::shared_ptr<MemorySource> noise(const Shape& shape, std::uint64_t seed) {
    const StackInfo info{
        .shape = shape, .type = SampleType::Float32, .calibration = {{0.7, 0.3, 0.4}, Unit::Micrometre}};
    return std::make_shared<MemorySource>(
        info, std::vector{Volume::random(shape.volume(0, 0), SampleType::Float32, seed, {0, 100})});
  }
};

TEST_P(SpilledSteps, GiveTheVoxelsAndCountsOfTheWholeVolumeOnAnyBudget) {
  std::uint64_t seed = 0;
  for (const char* steps : {
           "threshold value=88 | label",
           "threshold value=68 | label connectivity=6",
           "threshold value=50 | label connectivity=8",
           "threshold value=30 | fill-holes",
           "threshold value=0.1 | distance",
           "threshold value=-1 | distance",
           "gaussian sigma=2 | threshold value=49 | split distance=1 depth=0",
           "gaussian sigma=1 | threshold value=46 | split distance=4",
           "threshold value=-1 | split",
           "gaussian sigma=1.5 | segment-nuclei diameter=6 sensitivity=3",
           "threshold value=80 | label | filter-objects min-voxels=3 | distance",
       }) {
    const Graph graph = graphOf(noise({.z = 150, .y = 19, .x = 45}, ++seed), steps);
    const Node& node = *graph.result();
    Evaluator roomy(sharedBackend());
    const Volume expected = readBox(roomy, node, lastVolume(node));
    const std::shared_ptr<const Summary> counts = roomy.summary(node, 0, 0);

    const Index least = leastBudget(sharedBackend(), graph);
    for (const Index budget : {least, least * 3 / 2}) {
      SCOPED_TRACE(concat(steps, ", with ", budget, " bytes"));
      ASSERT_LT(budget, roomy.memory().peak_bytes / 2);
      const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
      Evaluator tight(watched, budget);
      EXPECT_TRUE(sameVoxels(readBox(tight, node, lastVolume(node)), expected));
      EXPECT_TRUE(!counts || tight.summary(node, 0, 0)->values == counts->values);
      EXPECT_LE(watched->peakBytes(), budget);
      EXPECT_EQ(tight.effort(node).summaries, 1) << "The volume should be made once";
      EXPECT_THAT(tight.takeRemarks(), ::testing::IsEmpty());
    }
  }
}

TEST_P(SpilledSteps, TakeOverWhenTheDeviceHasLessThanTheBudget) {
  const Graph graph = graphOf(noise({.z = 150, .y = 19, .x = 45}, 1), "threshold value=88 | label");
  const Node& node = *graph.result();
  Evaluator roomy(sharedBackend());
  const Volume expected = readBox(roomy, node, lastVolume(node));

  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  Evaluator crowded(watched);
  watched->capacity_bytes = roomy.memory().peak_bytes / 8;
  EXPECT_TRUE(sameVoxels(readBox(crowded, node, lastVolume(node)), expected));
}

TEST_P(SpilledSteps, AResultFromBlocksLastsUntilTheBudgetAllowsTheWhole) {
  const Graph graph = graphOf(noise({.z = 60, .y = 19, .x = 45}, 1), "deconvolve psf=psf iterations=2");
  const Node& node = *graph.result();
  Evaluator roomy(sharedBackend());
  const Volume whole = readBox(roomy, node, lastVolume(node));

  const Index least = leastBudget(sharedBackend(), graph);
  Evaluator evaluator(sharedBackend(), least);
  EXPECT_NE(readBox(evaluator, node, lastVolume(node)).bytes(), whole.bytes());
  EXPECT_THAT(evaluator.takeRemarks(), ::testing::SizeIs(1));
  evaluator.setBudget(least + 1024);
  readBox(evaluator, node, lastVolume(node));
  EXPECT_EQ(evaluator.effort(node).summaries, 1) << "It should not be made again in vain";

  evaluator.setBudget(roomy.memory().budget_bytes);
  EXPECT_EQ(readBox(evaluator, node, lastVolume(node)).bytes(), whole.bytes());
  EXPECT_THAT(evaluator.takeRemarks(), ::testing::IsEmpty());
}

TEST_P(SpilledSteps, ReportProgressAndCanBeStopped) {
  const Graph graph = graphOf(noise({.z = 150, .y = 19, .x = 45}, 1), "threshold value=50 | split");
  const Node& node = *graph.result();
  Evaluator evaluator(sharedBackend(), leastBudget(sharedBackend(), graph));
  std::stop_source stopper;
  std::vector<double> fractions;
  const Job job{stopper.get_token(), [&](std::string_view, double fraction) {
                  fractions.push_back(fraction);
                  if (fraction > 0.7) stopper.request_stop();
                }};
  EXPECT_THROW(evaluator.summary(node, 0, 0, job), Cancelled);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_LT(fractions.back(), 0.8);

  Evaluator roomy(sharedBackend());
  EXPECT_EQ(evaluator.summary(node, 0, 0)->values, roomy.summary(node, 0, 0)->values);
}

LAMINA_ON_EACH_BACKEND(SpilledSteps);

}  // namespace
}  // namespace lamina::testing
