// Plans that yield more than they are asked for.

#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "core/text.h"
#include "ops/kernels/pointwise.h"
#include "pipeline/preview/previewer.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

/// Reverses the slices within each grain, and reports when it is half way.
class ReversingPlan : public Plan {
 public:
  ReversingPlan(const StackInfo& input, Index depth) : Plan(input), depth_(depth) {}

  std::optional<Range> grainOf(Index z) const override {
    return Range{z - z % depth_, z - z % depth_ + depth_}.within({0, output().shape.z});
  }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& result) const override {
    EXPECT_EQ(result.box, output().shape.volume(1, 1).withZ(grainOf(result.box.z.begin).value_or(Range{})));
    work.report(0.5);
    Block reversed = inputs[0];
    std::ranges::reverse(reversed.slices);
    work.run(Convert{}, {reversed}, {result});
  }

 private:
  Index depth_;
};

class Grain : public BackendTest {
 protected:
  NodePtr reversing(Index depth) const {
    return std::make_shared<const Node>(Node{.key = {1, 2},
                                             .title = "reverse",
                                             .info = source_->info(),
                                             .plan = std::make_shared<ReversingPlan>(source_->info(), depth),
                                             .inputs = {graphOf(source_, "").result()}});
  }

  Volume expectedOf(const Node& node, const Box& box) const {
    Volume expected(box, SampleType::UInt16);
    forEachVoxel(box, [&](Index z, Index y, Index x) {
      const Range grain = node.plan->grainOf(z).value_or(Range{});
      expected.set(z, y, x, source_->volume(1, 1).at(grain.begin + grain.end - 1 - z, y, x));
    });
    return expected;
  }

  std::shared_ptr<MemorySource> source_ = spottedStack({2, 2, 20, 9, 100});
  Box volume_ = source_->info().shape.volume(1, 1);
  Box part_{1, 1, {6, 11}, {2, 7}, {40, 70}};
};

TEST_P(Grain, OneVoxelBringsItsGrainAndNoOther) {
  const NodePtr node = reversing(8);
  Evaluator evaluator(sharedBackend());
  evaluator.fetch(*node, {1, 1, {9, 10}, {3, 4}, {70, 71}});
  EXPECT_TRUE(evaluator.holds(*node, volume_.withZ({8, 16})));
  EXPECT_EQ(evaluator.effort(*node).slices, 8);

  EXPECT_TRUE(sameVoxels(fetchBox(evaluator, *node, part_), expectedOf(*node, part_)));
  EXPECT_EQ(evaluator.effort(*node).slices, 16);
}

TEST_P(Grain, ScrubbingAndExportComputeItOnceEvenOnTheLeastBudget) {
  for (const Index depth : {1, 8, 20}) {
    const NodePtr node = reversing(depth);
    const Graph graph = bindRecipe(recipeOf("math op=add value=0"), node);
    const Index least = leastBudget(sharedBackend(), graph);
    const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
    Evaluator scrubber(watched, least);
    for (Index z = volume_.z.end - 1; z >= 0; --z) {
      const Box box = part_.slice(z);
      ASSERT_TRUE(sameVoxels(fetchBox(scrubber, *graph.result(), box), expectedOf(*node, box)));
    }
    EXPECT_EQ(scrubber.effort(*node).slices, volume_.z.size());
    EXPECT_LE(watched->peakBytes(), least);

    Evaluator exporter(sharedBackend(), least);
    EXPECT_TRUE(sameVoxels(readBox(exporter, *graph.result(), volume_), expectedOf(*node, volume_)));
    EXPECT_EQ(exporter.effort(*node).slices, volume_.z.size());
  }
}

TEST_P(Grain, OneThatWasPartlyEvictedIsMadeAgain) {
  const NodePtr node = reversing(20);
  Evaluator evaluator(sharedBackend(), leastBudget(sharedBackend(), {.source = node}));
  const Block held = evaluator.fetch(*node, volume_.slice(7));
  for (const Index t : {0, 1}) {
    for (const Index c : {0, 1}) readBox(evaluator, *node->inputs[0], source_->info().shape.volume(t, c));
  }
  ASSERT_TRUE(evaluator.holds(*node, held.box));
  ASSERT_FALSE(evaluator.holds(*node, part_));
  EXPECT_TRUE(sameVoxels(readBox(evaluator, *node, part_), expectedOf(*node, part_)));
  EXPECT_TRUE(evaluator.holds(*node, volume_));
}

TEST_P(Grain, ItsProgressIsHeardFromWithinOtherStepsAndCanStopIt) {
  const NodePtr node = reversing(10);
  const NodePtr result = bindRecipe(recipeOf("project"), node).result();
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  watched->piece_voxels = 10 * volume_.slice(0).voxels();
  Evaluator evaluator(watched);

  std::stop_source stop;
  const Job stopping{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
  EXPECT_THROW(evaluator.fetch(*node, part_, stopping), Cancelled);
  EXPECT_FALSE(evaluator.holds(*node, part_.slice(6)));

  std::vector<std::string> reports;
  evaluator.fetch(*result, volume_.slice(0), {.progress = [&](std::string_view what, double done) {
    reports.push_back(concat(what, " ", done));
  }});
  EXPECT_THAT(reports, ::testing::ElementsAre("project 0", "reverse 0.25", "project 0.5", "reverse 0.75"));
}

TEST_P(Grain, AScrubThroughItDoesNotRestartItsPreview) {
  preview::Request request{
      .dataset = std::make_shared<const io::Dataset>(datasetOf(source_, "spots")),
      .recipe = recipeOf("deconvolve microscope=confocal na=1.2 wavelength=500 index=1.33 iterations=2"),
      .step = 0};
  const auto watched = std::make_shared<WatchedBackend>(sharedBackend());
  std::promise<Index> first_shown;
  std::once_flag shown;
  std::once_flag scrubbed;
  preview::Previewer previewer({.make_cpu = [&] { return std::shared_ptr<Backend>(watched); },
                                .patience = std::chrono::milliseconds(1)},
                               [&](preview::Report report) {
                                 const auto* frame = std::get_if<preview::Frame>(&report);
                                 if (frame == nullptr) return;
                                 std::call_once(shown, [&] {
                                   first_shown.set_value(frame->picture ? frame->request->position.z : -1);
                                 });
                               });
  watched->before = [&](WatchedBackend::Call call) {
    if (call != WatchedBackend::Call::Run) return;
    std::call_once(scrubbed, [&] {
      request.position.z = 5;
      previewer.show(std::make_shared<const preview::Request>(request));
      // Work that this request has no use for would be given up meanwhile.
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    });
  };
  previewer.show(std::make_shared<const preview::Request>(request));
  EXPECT_EQ(first_shown.get_future().get(), 0);
}

LAMINA_ON_EACH_BACKEND(Grain);

}  // namespace
}  // namespace lamina::testing
