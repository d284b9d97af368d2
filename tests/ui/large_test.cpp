#include "core/text.h"
#include "tests/pipeline/pattern_source.h"
#include "tests/ui/window_test.h"
#include "ui/files/preferences.h"

// Stacks that are larger than the budget.
namespace lamina::testing {
namespace {

using ::testing::HasSubstr;

class Large : public WindowTest {
 protected:
  static constexpr Index kMegabyte = Index{1} << 20;

  const preview::Picture& picture() const { return viewer().frame().picture.value(); }

  void lookAt(double zoom, double y, double x) const {
    viewer().editView(
        [&](ui::ViewState& view) { view.camera = {.fit = false, .zoom = zoom, .y = y, .x = x}; });
    settle();
  }

  Zyx<Index> voxelAt(QPoint pixel) const {
    const Viewport viewport = window().sliceView().viewport();
    return {picture().position.z,
            static_cast<Index>(std::floor(viewport.top + (pixel.y() + 0.5) / viewport.zoomDown())),
            static_cast<Index>(std::floor(viewport.left + (pixel.x() + 0.5) / viewport.zoom))};
  }

  /// Whether the screen has the pattern, less than its ramp off, wherever a pixel is well within a square.
  ::testing::AssertionResult showsPattern(const Shape& shape,
                                          const std::function<int(int)>& step = std::identity()) const {
    settle();
    const QImage image = canvas();
    int checked = 0;
    for (int row = 0; row < image.height(); row += 7) {
      for (int column = 0; column < image.width(); column += 7) {
        const auto [z, top, left] = voxelAt({column - 3, row - 3});
        const auto [same_z, y, x] = voxelAt({column + 3, row + 3});
        if (top < 0 || left < 0 || y >= shape.y || x >= shape.x ||
            top / PatternSource::kSide != y / PatternSource::kSide ||
            left / PatternSource::kSide != x / PatternSource::kSide)
          continue;
        ++checked;
        const int expected = step(PatternSource::valueAt(z, y, x));
        if (const int grey = qGreen(image.pixel(column, row));
            std::abs(grey - expected) >= PatternSource::kRamp)
          return ::testing::AssertionFailure()
                 << "y " << y << ", x " << x << " is " << grey << ", not " << expected;
      }
    }
    return checked > 100 ? ::testing::AssertionSuccess()
                         : ::testing::AssertionFailure() << "Too little is on show";
  }

  /// Whether the readout comes to have the pattern's own value at the voxel that it names.
  ::testing::AssertionResult readsExactlyAt(QPoint point) const {
    // The last readout stays until the next has been fetched.
    find("readout").setProperty("text", "");
    moveMouse(window().sliceView(), point);
    const auto is_exact = [this] {
      const std::string text = textOf("readout");
      long long x = 0, y = 0, z = 0;  // NOLINT(google-runtime-int)
      return std::sscanf(text.c_str(), "x %lld, y %lld, z %lld", &x, &y, &z) >= 2 &&  // NOLINT(cert-err34-c)
             text.ends_with(concat("value = ", PatternSource::valueAt(z, y, x)));
    };
    return eventually(is_exact) ? ::testing::AssertionSuccess()
                                : ::testing::AssertionFailure() << textOf("readout");
  }
};

TEST_F(Large, AHugePlaneIsShownFromItsPyramidAtAnyZoom) {
  const Shape shape{.y = 40000, .x = 40000};
  const PatternPyramid stack(shape, {2, 4, 8, 16, 32, 64});
  openWindow(false, 48 * kMegabyte);
  show({stack.source});
  EXPECT_TRUE(showsPattern(shape));
  EXPECT_LT(stack.voxelsRead(), 8 * kMegabyte);
  for (const int x : {201, 202, 203}) EXPECT_TRUE(readsExactlyAt({x, 180}));

  for (const double zoom : {1. / 12, 1. / 3, 1., 3.}) {
    lookAt(zoom, 30 * 1024, 39 * 1024);
    EXPECT_TRUE(showsPattern(shape)) << zoom;
    EXPECT_TRUE(readsExactlyAt({150, 150}));
    drag(window().sliceView(), {100, 100}, {500, 400});
    EXPECT_TRUE(showsPattern(shape)) << zoom;
  }
  EXPECT_EQ(picture().note, "");
  EXPECT_LT(stack.voxelsRead(), 64 * kMegabyte);
}

TEST_F(Large, WithoutAPyramidThePictureFillsInAndIsOfTheTrueResult) {
  const Shape shape{.y = 9000, .x = 9000};
  const auto source = std::make_shared<PatternSource>(shape);
  openWindow(false, 48 * kMegabyte);
  std::optional<double> first_fraction;
  QObject::connect(&viewer(), &ui::Viewer::changed, [&] {
    if (viewer().frame().picture && !first_fraction) first_fraction = viewer().frame().fraction();
  });
  show({source});
  EXPECT_TRUE(showsPattern(shape));
  EXPECT_LT(first_fraction.value_or(1), 1);
  lookAt(1. / 6, 4000, 4000);
  EXPECT_TRUE(showsPattern(shape));
  EXPECT_LT(source->voxelsRead(), shape.voxels() * 11 / 10);

  setRecipe({"math op=invert"});
  EXPECT_TRUE(showsPattern(shape, [](int value) { return 255 - value; }));
  EXPECT_LE(viewer().activity().memory.peak_bytes, 48 * kMegabyte);
  viewer().disconnect();
}

TEST_F(Large, OrthogonalViewsSayThatTheyAreReducedAndStillReadExactly) {
  const auto source = std::make_shared<PatternSource>(Shape{.z = 200, .y = 200, .x = 256});
  openWindow(false, 4 * kMegabyte);
  show({source});
  settle();
  press(Qt::Key_4, Qt::AltModifier);
  settle();
  EXPECT_EQ(picture().note, "Reduced 2 x 2 x 2 to fit the memory budget");

  press(Qt::Key_2, Qt::AltModifier);
  settle();
  const QPoint middle = window().sliceView().rect().center();
  for (const int step : {0, 3, 6, 9}) {
    const QPoint at = middle + QPoint(step, 20 + step);
    EXPECT_TRUE(readsExactlyAt(at));
    // A sample is the mean of two slices, which differ by 7.
    const std::string text = textOf("readout");
    EXPECT_NEAR(qGreen(canvas().pixel(at)), parseNumber(text.substr(text.rfind(' ') + 1)).value_or(-9), 5)
        << text;
  }
}

TEST_F(Large, LoadingEndsWithTheSlicesAroundTheOneOnShow) {
  const Shape shape{.z = 20480, .y = 1024, .x = 1024};
  const auto source = std::make_shared<PatternSource>(shape);
  openWindow(false, 48 * kMegabyte);
  show({source});
  settle();
  EXPECT_LT(source->voxelsRead(), shape.voxels() / 100);

  for (const int key : {Qt::Key_Right, Qt::Key_Left}) {
    for (int i = 0; i < 20; ++i) {
      const Index before = source->voxelsRead();
      press(key);
      settle();
      ASSERT_LE(source->voxelsRead() - before, shape.y * shape.x) << i;
    }
  }
}

TEST_F(Large, TheBudgetIsChosenInAMenuAndKept) {
  show({byteStack({.z = 3, .y = 8, .x = 8})});
  command(QString::fromStdString(formatBytes(512 * kMegabyte)));
  EXPECT_TRUE(eventually([&] { return textOf("memory").ends_with(" of " + formatBytes(512 * kMegabyte)); }));
  EXPECT_EQ(ui::preferredBudgetBytes(), 512 * kMegabyte);
  command("From What Is Free");
  EXPECT_TRUE(eventually([&] { return viewer().activity().memory.budget_bytes != 512 * kMegabyte; }));
  EXPECT_EQ(ui::preferredBudgetBytes(), std::nullopt);
}

TEST_F(Large, AdviceNamesTheWindowsMenusAndNoFlags) {
  openWindow(true, kMegabyte / 4);
  show({byteStack({.z = 3, .y = 300, .x = 300})});
  setRecipe({"gaussian sigma=1um"});
  settle();
  EXPECT_THAT(textOf("step-0/failure"), HasSubstr("set the voxel size with File > Axes and Voxel Size."));
  setRecipe({"align"});
  settle();
  EXPECT_THAT(textOf("step-0/failure"),
              ::testing::ContainsRegex("Set Window > Memory Budget to [0-9]+[KM] or more"));
}

TEST_F(Large, MemoryThatAnotherProgramTakesComesOutOfTheCacheAndALostCardIsLeft) {
  const Shape shape{.y = 40000, .x = 40000};
  const PatternPyramid stack(shape, {4, 16, 64});
  openWindow(false, 256 * kMegabyte);
  const auto gpu = std::make_shared<StandInGpu>(false);
  const auto room = std::make_shared<std::atomic<Index>>(256 * kMegabyte);
  gpu->before = [room, card = gpu.get(), check = gpu->before](WatchedBackend::Call call) {
    check(call);
    card->capacity_bytes = *room;
  };
  viewer().startGpu([gpu] { return std::shared_ptr<Backend>(gpu); });
  show({stack.source});
  for (int i = 1; i < 9; ++i) lookAt(1, 4096 * i, 4096 * i);
  const Index held_bytes = gpu->liveBytes();
  ASSERT_GT(held_bytes, 16 * kMegabyte);

  *room = 16 * kMegabyte;
  lookAt(1, 4096, 20480);
  EXPECT_TRUE(showsPattern(shape));
  // The card gives nothing more, so the new tiles lie where the oldest did.
  EXPECT_LE(gpu->liveBytes(), held_bytes);
  EXPECT_NE(textOf("path"), "CPU");

  gpu->breakDown();
  lookAt(1. / 8, 20480, 4096);
  EXPECT_THAT(textOf("notice"), HasSubstr("fell off the bus"));
  EXPECT_TRUE(showsPattern(shape));
  EXPECT_EQ(textOf("path"), "CPU");
}

}  // namespace
}  // namespace lamina::testing
