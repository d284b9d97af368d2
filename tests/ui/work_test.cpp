#include <set>

#include "core/text.h"
#include "tests/ui/window_test.h"

// What the window does while a disk, a step or a GPU is slow or fails.
namespace lamina::testing {
namespace {

using ::testing::HasSubstr;
using Work = WindowTest;

TEST_F(Work, TheFirstSliceComesBeforeTheRestAndLoadingCanBeStopped) {
  const auto source = byteStack({.t = 40, .z = 3, .y = 8, .x = 8});
  source->before_read = [this](const Box& slice) {
    if (slice.t != 0 || slice.z.begin != 1) gate().wait();
  };
  show({source});
  EXPECT_TRUE(shows(greyLook(source->volume(), 1)));
  EXPECT_EQ(textOf("task"), "Loading");

  click("cancel-loading");
  gate().open();
  settle();
  EXPECT_LE(source->reads(), 3);
  EXPECT_FALSE(isShown("task"));
  press(Qt::Key_Right);
  EXPECT_TRUE(shows(greyLook(source->volume(1), 1)));
}

TEST_F(Work, OnlyTheNewestRequestIsTakenUp) {
  const auto source = byteStack({.z = 100, .y = 8, .x = 8});
  std::mutex mutex;
  std::set<Index> read;
  source->before_read = [&](const Box& slice) {
    gate().wait();
    const std::lock_guard lock(mutex);
    read.insert(slice.z.begin);
  };
  show({source});
  viewer().cancelLoading();
  ASSERT_TRUE(eventually([this] { return gate().reached(); }));
  for (int step = 0; step < 30; ++step) press(Qt::Key_Right);
  EXPECT_EQ(textOf("Z-count"), "81 of 100");

  gate().open();
  settle();
  EXPECT_TRUE(shows(greyLook(source->volume(), 80)));
  EXPECT_EQ(read, (std::set<Index>{50, 80}));
}

TEST_F(Work, SlicesAheadOfTheScrubAreReadInIdleTime) {
  const auto source = byteStack({.z = 100, .y = 8, .x = 8});
  std::atomic<Index> lowest = 100;
  source->before_read = [&](const Box& slice) { lowest = std::min<Index>(lowest, slice.z.begin); };
  show({source});
  viewer().cancelLoading();
  settle();
  ASSERT_EQ(lowest, 50);
  press(Qt::Key_Left);
  settle();
  EXPECT_LT(lowest, 47);
  EXPECT_EQ(source->reads(), 51 - lowest);
}

TEST_F(Work, PlayingGoesRoundUntilItIsStopped) {
  const auto source = byteStack({.z = 4, .y = 8, .x = 8});
  show({source});
  command("60 Slices a Second");
  press(Qt::Key_Backslash);
  std::set<Index> seen;
  EXPECT_TRUE(eventually([&] {
    if (viewer().frame().picture) seen.insert(viewer().frame().picture->position.z);
    return seen.size() == 4;
  }));
  press(Qt::Key_Escape);
  settle();
  EXPECT_TRUE(shows(greyLook(source->volume(), viewer().view().position.z)));
}

TEST_F(Work, ASlowStepShowsProgressAndCanBeStoppedAndRunAgain) {
  const auto source = byteStack({.z = 300, .y = 4, .x = 4});
  source->before_read = [this](const Box&) { gate().wait(); };
  setRecipe({"threshold method=otsu", "math op=invert"});
  show({source});
  click("step-0/cancel");
  gate().open();
  settle();
  EXPECT_EQ(textOf("step-0/time"), "Stopped");
  EXPECT_FALSE(viewer().frame().picture);

  click("step-0/rerun");
  settle();
  const double threshold = parseNumber(textOf("step-0/found").substr(10, 3)).value_or(0);
  EXPECT_NEAR(threshold, 127, 5);
  click("alone");
  EXPECT_TRUE(shows(greyLook(source->info().shape, {1, 0},
                             [&](Index y, Index x) { return source->volume().at(150, y, x) > threshold; })));
}

TEST_F(Work, ASliceThatCannotBeReadIsNamedAndNoStepIsBlamed) {
  const auto source = byteStack({.z = 3, .y = 8, .x = 8});
  source->before_read = [](const Box& slice) {
    if (slice.z.begin == 2) throw Error("cells.tif: the last page is cut off.");
  };
  setRecipe({"math op=add value=0"});
  show({source});
  settle();
  EXPECT_THAT(textOf("notice"), HasSubstr("the last page is cut off"));
  press(Qt::Key_Right);
  settle();
  EXPECT_THAT(viewer().frame().failure, HasSubstr("the last page is cut off"));
  EXPECT_FALSE(isShown("step-0/failure"));
  press(Qt::Key_Left);
  settle();
  click("full-range");
  const auto [low, high] = viewer().view().limitsOf(viewer().info(), 0).range;
  EXPECT_TRUE(shows(greyLook(source->info().shape, {low, high},
                             [&](Index y, Index x) { return source->volume().at(1, y, x); })));
}

TEST_F(Work, TheFirstSliceDoesNotWaitForTheGpu) {
  viewer().startGpu([this] {
    gate().wait();
    return std::make_shared<StandInGpu>(false);
  });
  const auto source = byteStack({.y = 8, .x = 8});
  show({source});
  EXPECT_TRUE(shows(greyLook(source->volume(), 0)));
  EXPECT_EQ(textOf("path"), "CPU");
  gate().open();
  settle();
  EXPECT_EQ(textOf("path"), "CUDA through the host");
  EXPECT_NE(textOf("path-reason"), "");
  EXPECT_EQ(textOf("device"), "Stand-in");
}

TEST_F(Work, TheStatusBarSaysWhyThereIsNoGpu) {
  viewer().startGpu(
      []() -> std::shared_ptr<Backend> { throw DeviceError("There is no driver. Install one."); });
  settle();
  EXPECT_EQ(textOf("path"), "CPU");
  EXPECT_EQ(textOf("path-reason"), "There is no driver.");
  EXPECT_THAT(find("path-reason").toolTip().toStdString(), HasSubstr("Install one."));
}

TEST_F(Work, AfterAGpuFaultTheCpuCarriesOnWithTheRecipe) {
  const auto source = byteStack({.z = 3, .y = 16, .x = 16});
  const std::vector<std::function<void()>> ways_to_meet_it = {[this] { enter("step-0/value/value", "101"); },
                                                              [this] { press(Qt::Key_Minus); },
                                                              [this] {
                                                                for (const int x : {200, 210})
                                                                  moveMouse(window().sliceView(), {x, 200});
                                                              }};
  for (const bool interop : {false, true}) {
    for (const std::function<void()>& meet_it : ways_to_meet_it) {
      SCOPED_TRACE(concat(interop ? "interop, way " : "copy, way ", &meet_it - ways_to_meet_it.data()));
      openWindow();
      const auto gpu = std::make_shared<StandInGpu>(interop);
      viewer().startGpu([gpu] { return std::shared_ptr<Backend>(gpu); });
      setRecipe({"threshold value=100"});
      show({source});
      settle();
      ASSERT_NE(textOf("path"), "CPU");

      gpu->breakDown();
      meet_it();
      EXPECT_THAT(textOf("notice"), HasSubstr("fell off the bus"));
      settle();
      EXPECT_EQ(textOf("path"), "CPU");
      click("alone");
      press(Qt::Key_4);
      const double threshold = parseNumber(recipe().steps.at(0).arguments.at("value")).value_or(0);
      EXPECT_TRUE(shows(greyLook(source->info().shape, {0, 1}, [&](Index y, Index x) {
        return source->volume().at(1, y, x) > threshold;
      })));
    }
  }
}

}  // namespace
}  // namespace lamina::testing
