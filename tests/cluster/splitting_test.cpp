#include "pipeline/cluster/splitting.h"

#include <gmock/gmock.h>

#include "cpu/backend.h"
#include "tests/pipeline/examples.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr Shape kOneVolume{1, 1, 40, 12, 64};
constexpr Shape kTimeLapse{3, 2, 40, 12, 96};

cluster::Splitting splittingOf(const Shape& shape, std::string_view steps) {
  return {recipeOf(steps), graphOf(spottedStack(shape), steps)};
}

class VoxelCounter : public io::Source {
 public:
  explicit VoxelCounter(std::shared_ptr<const io::Source> source) : source_(std::move(source)) {}

  const StackInfo& info() const override { return source_->info(); }
  void read(const Box& slice, const PlaneView& into) const override {
    voxels_ += slice.voxels();
    source_->read(slice, into);
  }
  Index voxels() const { return voxels_; }

 private:
  std::shared_ptr<const io::Source> source_;
  mutable std::atomic<Index> voxels_ = 0;
};

TEST(Splitting, CutsLocalStepsAtAnyPlane) {
  for (const char* steps : {"", "gaussian sigma=3 | median | top-hat radius=2", "threshold value=100",
                            "flat-field flat=flat dark=dark", "nl-means", "bin factor=2 | flip axis=z",
                            "reslice plane=xz", "threshold value=100 | fill-holes per-slice=true"}) {
    const cluster::Splitting splitting = splittingOf(kOneVolume, steps);
    EXPECT_EQ(splitting.nextCut(7), 7) << steps;
    EXPECT_EQ(splitting.note(), "") << steps;
  }
}

TEST(Splitting, RefusesAStepThatTiesAllTogetherAndNamesIt) {
  const std::vector<std::tuple<Shape, const char*, const char*>> cases = {
      {kOneVolume, "median | threshold method=otsu", "Step 2 (threshold) draws on a whole volume"},
      {kOneVolume, "threshold value=100 | label | median", "Step 2 (label) draws on a whole volume"},
      {kOneVolume, "rotate angle=20 axis=y", "Step 1 (rotate)"},
      {kOneVolume, "threshold value=100 | distance", "Step 2 (distance)"},
      {kOneVolume, "threshold value=100 | measure", "Step 2 (measure)"},
      {kOneVolume, "project method=max", "Step 1 (project) leaves a single plane"},
      {{1, 1, 1, 12, 64}, "median", "The stack is a single plane"},
      {kOneVolume, "math op=add value=1 | threshold method=li", "Step 2 (threshold)"},
      {{1, 2, 40, 12, 64}, "align axis=z", "Step 1 (align) draws on a whole time point"},
      {kTimeLapse, "median | bleach-correct axis=t", "Step 2 (bleach-correct) draws on all time points"},
      {kTimeLapse, "threshold method=otsu | crop t=1 c=0", "Step 1 (threshold)"}};
  for (const auto& one : cases) {
    EXPECT_THAT(refusalOf([&] { splittingOf(std::get<0>(one), std::get<1>(one)); }),
                AllOf(HasSubstr(std::get<2>(one)), HasSubstr("--split files")));
  }
}

TEST(Splitting, KeepsVolumesAndTimePointsWholeWhereAStepNeedsThem) {
  const cluster::Splitting volumes = splittingOf(kTimeLapse, "median | threshold method=otsu | label");
  EXPECT_EQ(volumes.nextCut(1), 40);
  EXPECT_EQ(volumes.nextCut(40), 40);
  EXPECT_EQ(volumes.nextCut(1000), 240);
  EXPECT_THAT(volumes.note(), HasSubstr("Step 2 (threshold)"));
  EXPECT_EQ(splittingOf(kTimeLapse, "threshold method=otsu | align axis=z").nextCut(1), 80);
  EXPECT_EQ(splittingOf(kTimeLapse, "project method=max").nextCut(1), 1);
}

TEST(Splitting, DoesNotCutAGrain) {
  const std::string steps = "deconvolve psf=psf iterations=1 block=8,0,0 | median radius=0,1,1";
  const Shape shape{2, 1, 60, 12, 64};
  const Graph graph = graphOf(spottedStack(shape), steps);
  const cluster::Splitting splitting(recipeOf(steps), graph);
  for (Index z = 0; z < shape.z; ++z) {
    const Range grain = graph.steps[0].result->plan->grainOf(z).value_or(Range{});
    ASSERT_LT(grain.size(), shape.z);
    EXPECT_EQ(splitting.nextCut(shape.z + z + 1), shape.z + grain.end);
  }
}

TEST(Splitting, ABlockOfAnyOperationReadsOnlyItsShareOfTheStack) {
  const auto backend = cpu::makeBackend();
  const auto stack = spottedStack(kTimeLapse);
  for (const Operation& operation : operations()) {
    for (const Example& example : examplesOf(operation, stack->info())) {
      SCOPED_TRACE(example.steps);
      const auto counter = std::make_shared<VoxelCounter>(stack);
      const Graph graph = graphOf(counter, example.steps);
      Index planes = 0;
      const auto split = [&] { planes = cluster::Splitting(recipeOf(example.steps), graph).nextCut(1); };
      const Node& node = *graph.result();
      if (refusalOf(split) != "accepted") continue;
      Evaluator evaluator(backend);
      readBox(evaluator, node, node.info.shape.volume(0, 0).withZ({0, std::min(planes, node.info.shape.z)}));
      const Index volume_voxels = kTimeLapse.volume(0, 0).voxels();
      EXPECT_LT(counter->voxels(), planes < node.info.shape.z ? volume_voxels : kTimeLapse.voxels());
    }
  }
}

}  // namespace
}  // namespace lamina::testing
