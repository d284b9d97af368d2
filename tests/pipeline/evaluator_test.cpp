#include <gmock/gmock.h>

#include <random>

#include "core/text.h"
#include "pipeline/export.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

class Evaluation : public BackendTest {
 protected:
  NodePtr resultOf(std::string_view steps) const { return graphOf(source_, steps).result(); }

  Volume expectedOf(const Node& node, const Box& box) const {
    Evaluator roomy(sharedBackend());
    return readBox(roomy, node, box);
  }

  std::shared_ptr<MemorySource> source_ = spottedStack({2, 2, 24, 9, 70});
  Box volume_ = source_->info().shape.volume(1, 1);
};

NodePtr nodeOf(const std::shared_ptr<const Plan>& plan, std::vector<NodePtr> inputs) {
  return std::make_shared<const Node>(Node{
      .key = {1, 2}, .title = "test", .info = plan->output(), .plan = plan, .inputs = std::move(inputs)});
}

TEST_P(Evaluation, ASliceReadsOnlyWhatItReaches) {
  Evaluator evaluator(sharedBackend());
  const NodePtr node = resultOf("median radius=1 | median radius=2,0,0");
  evaluator.fetch(*node, volume_.slice(10));
  EXPECT_EQ(source_->reads(), 7);
  evaluator.fetch(*node, volume_.slice(11));
  EXPECT_EQ(source_->reads(), 8);
  EXPECT_EQ(evaluator.effort(*node).slices, 2);
}

TEST_P(Evaluation, AChainComputesEachSliceOnceEvenOnItsLeastBudget) {
  const Graph graph = graphOf(source_, "median | gaussian sigma=0.5 | median radius=2,0,0 | math value=1");
  Evaluator evaluator(sharedBackend(), leastBudget(sharedBackend(), graph));
  readBox(evaluator, *graph.result(), volume_);
  EXPECT_EQ(source_->reads(), volume_.z.size());
  for (const BoundStep& step : graph.steps)
    EXPECT_EQ(evaluator.effort(*step.result).slices, volume_.z.size());
}

TEST_P(Evaluation, ASummaryIsMadeOnceAndItsHistogramServesTheNextEdit) {
  const Graph graph = graphOf(source_, "threshold");
  Evaluator evaluator(sharedBackend(), leastBudget(sharedBackend(), graph));
  readBox(evaluator, *graph.result(), volume_);
  EXPECT_EQ(evaluator.effort(*graph.result()).summaries, 1);
  EXPECT_EQ(source_->reads(), 2 * volume_.z.size());

  const NodePtr edited = resultOf("threshold below=true");
  EXPECT_EQ(evaluator.summary(*edited, 1, 1)->values.front(),
            evaluator.summary(*graph.result(), 1, 1)->values.front());
  EXPECT_EQ(source_->reads(), 2 * volume_.z.size());
  EXPECT_NE(evaluator.summary(*edited, 0, 1)->values, evaluator.summary(*edited, 1, 1)->values);
  EXPECT_EQ(evaluator.summary(*resultOf("median"), 1, 1), nullptr);
}

TEST_P(Evaluation, AHistogramCountsJustItsSlices) {
  Evaluator evaluator(sharedBackend());
  std::map<double, std::uint64_t> expected;
  forEachVoxel(volume_.withZ({3, 8}),
               [&](Index z, Index y, Index x) { ++expected[source_->volume(1, 1).at(z, y, x)]; });
  evaluator.histogram(*resultOf(""), 1, 1, {3, 9}, 256);
  const Histogram histogram = evaluator.histogram(*resultOf(""), 1, 1, {3, 8}, 256);
  std::map<double, std::uint64_t> counted;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    if (histogram.counts[bin] > 0) counted[histogram.valueOf(bin)] = histogram.counts[bin];
  }
  EXPECT_EQ(counted, expected);
}

TEST_P(Evaluation, NamesChannelsAndSecondImagesPickTheRightVoxels) {
  const NodePtr node = resultOf(
      "math op=add value=7 channels=0 as=raised | project as=top | math op=subtract from=source with=source "
      "| "
      "math op=add with=top | math op=abs-difference with=raised:0");
  Volume expected(volume_, SampleType::UInt16);
  forEachVoxel(volume_, [&](Index z, Index y, Index x) {
    double top = 0;
    for (Index k = 0; k < volume_.z.end; ++k) top = std::max(top, source_->volume(1, 1).at(k, y, x));
    expected.set(z, y, x, std::abs(top - (source_->volume(1, 0).at(z, y, x) + 7)));
  });
  EXPECT_TRUE(sameVoxels(expectedOf(*node, volume_), expected));
}

TEST_P(Evaluation, AChannelThatIsLeftAloneIsSharedNotCopied) {
  Evaluator evaluator(sharedBackend());
  const Block passed = evaluator.fetch(*resultOf("gaussian channels=0"), volume_);
  EXPECT_EQ(passed.slices, evaluator.fetch(*resultOf(""), volume_).slices);
}

/// Slices of its first input: some backwards, some twice and some not at all.
class ShufflePlan : public BorrowingPlan {
 public:
  using BorrowingPlan::BorrowingPlan;

  static Index lenderOf(Index z) { return z < 8 ? 7 - z : z < 16 ? z / 2 : (z - 16) * 3; }
  std::optional<InputBox> borrow(const Box& slice) const override {
    return InputBox{0, slice.slice(lenderOf(slice.z.begin))};
  }

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }
  /// Counts the slices of its second input, scanned within a scan of the first.
  Summary summarize(Workspace& work, Index t, Index c) const override {
    double slices = 0;
    work.scan({0, output().shape.volume(t, c)}, [&](const Block& outer) {
      work.scan({1, outer.box}, [&](const Block& inner) { slices += inner.box.z.size(); });
    });
    return {.values = {{"slices", slices}}};
  }
};

TEST_P(Evaluation, BorrowedSlicesComeInAnyOrder) {
  const NodePtr node = nodeOf(std::make_shared<ShufflePlan>(source_->info()), {resultOf(""), resultOf("")});
  const Box box{1, 1, volume_.z, {2, 7}, {33, 50}};
  Volume expected(box, SampleType::UInt16);
  forEachVoxel(box, [&](Index z, Index y, Index x) {
    expected.set(z, y, x, source_->volume(1, 1).at(ShufflePlan::lenderOf(z), y, x));
  });
  EXPECT_TRUE(sameVoxels(expectedOf(*node, box), expected));
}

TEST_P(Evaluation, AStepThatPassesItsSlicesOnMaySummariseTwoInputsAtOnce) {
  const NodePtr wide = graphOf(spottedStack(source_->info().shape, SampleType::Float64), "").result();
  const NodePtr node = nodeOf(std::make_shared<ShufflePlan>(source_->info()), {resultOf(""), wide});
  const Index least = leastBudget(sharedBackend(), {.steps = {{.result = node}}});
  for (const Index budget : {least, 2 * least, 5 * least}) {
    Evaluator evaluator(sharedBackend(), budget);
    EXPECT_EQ(evaluator.summary(*node, 1, 1)->values.front().second, volume_.z.size());
  }
}

TEST_P(Evaluation, TheNamedBudgetCoversEveryChannelAndSummary) {
  const Graph graph = graphOf(source_, "gaussian | threshold | median from=source channels=1");
  const Index least = leastBudget(sharedBackend(), graph);
  EXPECT_THROW(budgetForExport(backend(), graph, least - 1024), OutOfMemory);
  Evaluator evaluator(sharedBackend(), least);
  for (const Index c : {0, 1}) {
    EXPECT_NO_THROW(readBox(evaluator, *graph.result(), source_->info().shape.volume(0, c)));
    EXPECT_NE(evaluator.summary(*graph.steps[1].result, 0, c), nullptr);
  }
}

TEST_P(Evaluation, AnExportInOnePassReusesItsMemoryAndRecomputesNothing) {
  const auto source = spottedStack({1, 1, 400, 4, 64});
  const Graph graph = graphOf(source, "gaussian sigma=0.5 | math with=file:dark");
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 4 * 4 * 64;
  Evaluator evaluator(watched, budgetForExport(*watched, graph, std::nullopt));
  const Box volume = lastVolume(*graph.result());
  Index allocations = 0;
  watched->before = [&](WatchedBackend::Call call) {
    allocations += call == WatchedBackend::Call::Allocate ? 1 : 0;
  };
  readBox(evaluator, *graph.result(), volume);
  EXPECT_EQ(source->reads(), volume.z.size());
  EXPECT_LT(watched->peakBytes(), pool().bytesFor({volume, SampleType::UInt16}) / 4);
  EXPECT_LT(allocations, volume.z.size() / 4);

  for (const char* steps :
       {"threshold | median", "project | math from=source with=source", "gaussian sigma=99"}) {
    EXPECT_GT(budgetForExport(*watched, graphOf(source, steps), std::nullopt), Index{16} << 20) << steps;
  }
}

// With less, deconvolve would choose blocks that nobody has asked for.
TEST_P(Evaluation, AGlobalStepGetsAllOfTheDefaultBudgetWhereverItIs) {
  const auto source = spottedStack({1, 2, 400, 4, 64}, SampleType::Float32);
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 4 * 4 * 64;
  const std::string deconvolve = "deconvolve na=1.2 wavelength=500 index=1.33";
  for (const std::string& steps : {deconvolve + " channels=1", deconvolve + " | gaussian from=source"})
    EXPECT_GT(budgetForExport(*watched, graphOf(source, steps), std::nullopt), Index{256} << 20) << steps;
}

/// Four steps, each of which takes any earlier result that has the source's shape.
std::string randomSteps(std::mt19937& random) {
  constexpr std::array kSteps = {
      "median radius=1,0,1", "gaussian sigma=0.4 channels=1", "threshold",
      "math op=max with=",   "math op=min channels=0 with=",  "project method=mean"};
  std::vector<std::string> full = {"source"};
  std::vector<std::string> any = full;
  std::vector<std::string> steps;
  for (int i = 0; i < 4; ++i) {
    std::string step = kSteps[random() % kSteps.size()];
    if (step.ends_with('=')) step += any[random() % any.size()];
    steps.push_back(
        concat(step, " from=", random() % 2 == 0 ? full.back() : full[random() % full.size()], " as=s", i));
    any.push_back(concat("s", i));
    if (!step.starts_with("project")) full.push_back(any.back());
  }
  return join(steps, " | ");
}

TEST_P(Evaluation, RandomRecipesStayWithinRandomBudgets) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const std::string steps = randomSteps(random);
    const Graph graph = graphOf(source_, steps);
    const Node& node = *graph.result();
    const Index budget =
        leastBudget(sharedBackend(), graph) * (round % 3 == 0 ? 10 : 10 + random() % 200) / 10;
    SCOPED_TRACE(concat(steps, " within ", budget));
    const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
    Evaluator evaluator(watched, budget);
    for (const Index c : {1, 0}) {
      const Box volume = node.info.shape.volume(0, c);
      const Volume expected = expectedOf(node, volume);
      const Box part{0, c, {0, 1}, {1, 5}, {40, 69}};
      ASSERT_TRUE(sameVoxels(fetchBox(evaluator, node, part), expected.crop(part)));
      ASSERT_TRUE(sameVoxels(readBox(evaluator, node, volume), expected));
      ASSERT_TRUE(sameVoxels(readBox(evaluator, node, part), expected.crop(part)));
    }
    EXPECT_LE(watched->peakBytes(), budget);
  }
}

TEST_P(Evaluation, ABlockThatIsHeldOutlastsEvictionAndTheEvaluator) {
  const Graph graph = graphOf(source_, "math value=1");
  Block held;
  {
    Evaluator evaluator(sharedBackend(), 2 * leastBudget(sharedBackend(), graph));
    held = evaluator.fetch(*graph.source, volume_.slice(0));
    readBox(evaluator, *graph.result(), volume_);
  }
  EXPECT_TRUE(sameVoxels(toVolume(held), source_->volume(1, 1).crop(held.box)));
}

TEST_P(Evaluation, ForgettingDropsOneNodeAndClearingFreesAll) {
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  Evaluator evaluator(watched);
  const Graph graph = graphOf(source_, "median");
  evaluator.fetch(*graph.result(), volume_.withZ({2, 5}));
  EXPECT_TRUE(evaluator.holds(*graph.result(), {1, 1, {2, 5}, {3, 4}, {5, 6}}));
  EXPECT_FALSE(evaluator.holds(*graph.result(), volume_.withZ({2, 6})));

  evaluator.forget(*graph.result());
  EXPECT_FALSE(evaluator.holds(*graph.result(), volume_.slice(2)));
  EXPECT_TRUE(evaluator.holds(*graph.source, volume_.slice(2)));
  evaluator.clear();
  EXPECT_EQ(watched->liveBytes(), 0);
}

TEST_P(Evaluation, ABoxOutsideTheStackIsAMistakeOfTheCaller) {
  Evaluator evaluator(sharedBackend());
  for (const Box& box : {Box{}, volume_.slice(24), source_->info().shape.volume(0, 2)}) {
    EXPECT_THROW(evaluator.fetch(*resultOf("median"), box), std::logic_error);
    EXPECT_THROW(readBox(evaluator, *resultOf("median"), box), std::logic_error);
  }
}

TEST_P(Evaluation, ProgressNamesTheStepAndOnlyRises) {
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 6 * volume_.slice(0).voxels();
  Evaluator evaluator(watched);
  std::vector<std::string> reports;
  const Job job{
      .progress = [&](std::string_view what, double done) { reports.push_back(concat(what, " ", done)); }};
  evaluator.fetch(*resultOf("median | project"), volume_.slice(0), job);
  EXPECT_THAT(reports, ::testing::ElementsAre("project 0", "project 0.25", "project 0.5", "project 0.75"));

  reports.clear();
  evaluator.clear();
  computeStack(evaluator, *resultOf("project"), job);
  EXPECT_THAT(reports, ::testing::IsSupersetOf({"project 0.0625", "project 0.5", "project 0.9375"}));
}

TEST_P(Evaluation, ASummaryHasItsShareOfAnExportsProgress) {
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 6 * volume_.slice(0).voxels();
  for (const auto& [frames, steps] : {std::pair(1, "threshold"), std::pair(1, "threshold | flip axis=z"),
                                      std::pair(4, "bleach-correct axis=t"), std::pair(4, "align axis=t")}) {
    const auto source = spottedStack({frames, 1, 24, 9, 70});
    Evaluator evaluator(watched);
    double latest = 0;
    double while_reading = 0;
    const auto listen = [&](std::string_view, double done) {
      EXPECT_GE(done, std::exchange(latest, done));
      if (source->reads() < source->info().shape.planes()) while_reading = done;
    };
    computeStack(evaluator, *graphOf(source, steps).result(), {.progress = listen});
    EXPECT_EQ(while_reading, 0.375) << steps;
    EXPECT_GE(latest, 0.875) << steps;
  }
}

TEST_P(Evaluation, AnExportThatCutsAcrossSlicesReadsEachOnce) {
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 6 * volume_.slice(0).voxels();
  for (const char* steps : {"reslice", "median | reslice plane=yz", "rotate angle=30 axis=x | project"}) {
    Evaluator evaluator(watched);
    const Index reads_before = source_->reads();
    computeStack(evaluator, *resultOf(steps));
    EXPECT_EQ(source_->reads() - reads_before, source_->info().shape.planes()) << steps;
  }
}

TEST_P(Evaluation, AResliceOfAHungryStepRunsOnTheBudgetThatIsNamed) {
  const Graph graph = graphOf(spottedStack({1, 1, 3, 40, 50}), "clahe tile=16 | reslice");
  Evaluator evaluator(sharedBackend(), leastBudget(sharedBackend(), graph));
  EXPECT_NO_THROW(computeStack(evaluator, *graph.result()));
}

TEST_P(Evaluation, AMedianOfManyTimePointsTakesFewBandsIfThereIsRoom) {
  constexpr Index kFrames = 600;
  const Graph graph = graphOf(spottedStack({kFrames, 1, 1, 32, 8}), "project method=median axis=t");
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  Index kernels = 0;
  watched->before = [&](WatchedBackend::Call call) { kernels += call == WatchedBackend::Call::Run ? 1 : 0; };
  Evaluator roomy(watched);
  Evaluator tight(sharedBackend(), leastBudget(sharedBackend(), graph));
  const Node& node = *graph.result();
  EXPECT_TRUE(sameVoxels(readBox(roomy, node, lastVolume(node)), readBox(tight, node, lastVolume(node))));
  EXPECT_LT(kernels, 9 * kFrames);
}

LAMINA_ON_EACH_BACKEND(Evaluation);

}  // namespace
}  // namespace lamina::testing
