#include <QApplication>
#include <QListWidget>
#include <QPointer>
#include <QSlider>

#include "app/devices.h"
#include "core/text.h"
#include "figure/look/colour_maps.h"
#include "io/formats.h"
#include "tests/ui/window_test.h"
#include "ui/canvas/gl_surface.h"
#include "ui/panels/histogram_view.h"
#include "ui/regions/region_tool.h"

namespace lamina::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// Runs on each display path: with a stand-in for the GPU everywhere, and with CUDA where there is a card.
class Display : public WindowTest, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const bool interop = GetParam().starts_with("interop");
    try {
      if (GetParam() != "cpu") gpu_ = makeGpu();
    } catch (const DeviceError& error) {
      return skipWithoutGpu(error.what());
    }
    openWindow(GetParam() != "copy_cuda");
    if (!gpu_) return;
    useGpu();
    const std::string why_not = window().sliceView().whyNoInterop().toStdString();
    const bool other_card = GetParam().ends_with("cuda") && why_not.find("NVIDIA") == std::string::npos;
    if (interop && !why_not.empty() && (other_card || QGuiApplication::platformName() == "offscreen"))
      GTEST_SKIP() << why_not;
    ASSERT_EQ(textOf("path"), interop ? "CUDA-OpenGL interop" : "CUDA through the host") << why_not;
  }

  static std::shared_ptr<Backend> makeGpu() {
    if (GetParam().ends_with("cuda")) return app::startGpu();
    return std::make_shared<StandInGpu>(GetParam().starts_with("interop"));
  }

  void useGpu() {
    if (gpu_) viewer().startGpu([this] { return gpu_; });
    if (viewer().dataset() == nullptr) show({byteStack({})});
    settle();
  }

  /// The point of the canvas, in the mouse's units, that is nearest to a device pixel.
  QPoint mouseAt(QPointF pixel) const { return (pixel / window().devicePixelRatioF()).toPoint(); }

  std::shared_ptr<Backend> gpu_;
};

TEST_P(Display, FitsTheWholeSliceInTheMiddle) {
  const auto source = byteStack({.z = 5, .y = 23, .x = 37});
  show({source});
  ASSERT_TRUE(shows(greyLook(source->volume(), 2)));
  const QImage image = canvas();
  EXPECT_LE((sliceIn(image).center() - image.rect().center()).manhattanLength(), 2);
  EXPECT_GT(sliceIn(image).width(), image.width() * 0.9);

  window().resize(1100, 640);
  EXPECT_TRUE(eventually([&] { return sliceIn(canvas()).width() > image.width(); }));
  EXPECT_TRUE(shows(greyLook(source->volume(), 2)));
}

TEST_P(Display, GivesEachVoxelOneDevicePixelAt100PercentForEveryType) {
  for (const SampleType type : kSampleTypes) {
    SCOPED_TRACE(nameOf(type));
    const StackInfo info{
        .shape = {.y = 61, .x = 97}, .type = type, .channels = {{.display_range = Interval{10, 110}}}};
    const Volume volume = Volume::random(info.shape.volume(0, 0), type, 1, {0, 120});
    show({std::make_shared<MemorySource>(info, std::vector{volume})});
    press(Qt::Key_5);
    EXPECT_TRUE(shows(greyLook(info.shape, {10, 110}, [&](Index y, Index x) { return volume.at(0, y, x); })));
    EXPECT_EQ(sliceIn(canvas()).size(), QSize(97, 61));
    EXPECT_EQ(textOf("zoom"), "100%");
  }
}

TEST_P(Display, ScrubsWithKeysWheelAndSliders) {
  const auto source = byteStack({.t = 3, .z = 4, .y = 9, .x = 11});
  show({source});
  press(Qt::Key_Right);
  EXPECT_TRUE(shows(greyLook(source->volume(1), 2)));
  press(Qt::Key_Up);
  EXPECT_TRUE(shows(greyLook(source->volume(1), 1)));
  turnWheel({50, 50}, -5);
  EXPECT_TRUE(shows(greyLook(source->volume(2), 1)));
  const QWidget& slider = find("Z-slider");
  drag(slider, slider.rect().center(), {slider.width() + 50, 5});
  EXPECT_TRUE(shows(greyLook(source->volume(2), 3)));
  EXPECT_EQ(textOf("Z-count"), "4 of 4");
  EXPECT_EQ(textOf("Time-count"), "3 of 3");
}

TEST_P(Display, ShowsEachSeriesAtItsOwnSize) {
  const auto wide = byteStack({.y = 20, .x = 70});
  const auto tall = byteStack({.y = 51, .x = 13});
  show({wide, tall});
  press(Qt::Key_5);
  EXPECT_TRUE(shows(greyLook(wide->volume(), 0)));
  press(Qt::Key_Right);
  EXPECT_TRUE(shows(greyLook(tall->volume(), 0)));
  EXPECT_EQ(sliceIn(canvas()).size(), QSize(13, 51));
  EXPECT_THAT(textOf("stack-facts"), StartsWith("13 × 51"));
  pick("series", "part 0");
  EXPECT_TRUE(shows(greyLook(wide->volume(), 0)));
}

TEST_P(Display, BlendsChannelsWithTheirColoursAndGamma) {
  const auto source = byteStack({.c = 2, .y = 15, .x = 19});
  const auto value = [&](Index c, Index y, Index x) { return source->volume(0, c).at(0, y, x); };
  show({source});
  EXPECT_TRUE(shows({15, 19, [&](Index y, Index x) {
                       return std::array{value(1, y, x), value(0, y, x), value(1, y, x)};
                     }}));

  pick("colour-map", "Yellow");
  find<QSlider>("gamma").setValue(25);
  EXPECT_EQ(textOf("gamma-value"), "γ 2.00");
  const auto squared = [&](Index y, Index x) { return value(0, y, x) * value(0, y, x) / 255; };
  EXPECT_TRUE(shows(
      {15, 19, [&](Index y, Index x) {
         return std::array{std::min(255.0, squared(y, x) + value(1, y, x)), squared(y, x), value(1, y, x)};
       }}));

  find<QListWidget>("channels").item(1)->setCheckState(Qt::Unchecked);
  EXPECT_TRUE(shows({15, 19, [&](Index y, Index x) {
                       return std::array{squared(y, x), squared(y, x), 0.0};
                     }}));
  click("composite");
  press(Qt::Key_Right);
  EXPECT_TRUE(shows({15, 19, [&](Index y, Index x) {
                       return std::array{value(1, y, x), 0.0, value(1, y, x)};
                     }}));
}

TEST_P(Display, FitsContrastToTheFiniteValuesOfTheWholeStack) {
  const Shape shape{.t = 2, .z = 3, .y = 8, .x = 8};
  Volume dim = Volume::random(shape.volume(0, 0), SampleType::Float32, 2, {1, 2});
  Volume bright = Volume::random(shape.volume(0, 0), SampleType::Float32, 3, {1, 2});
  dim.set(1, 3, 3, NAN);
  dim.set(1, 3, 4, INFINITY);
  dim.set(1, 3, 5, -INFINITY);
  bright.set(0, 0, 0, -3);
  bright.set(2, 7, 7, 5);
  show({std::make_shared<MemorySource>(StackInfo{shape, SampleType::Float32}, std::vector{dim, bright})});
  settle();
  EXPECT_EQ(textOf("low-limit"), "-3");
  EXPECT_EQ(textOf("high-limit"), "5");
  EXPECT_TRUE(shows(greyLook(shape, {-3, 5}, [&](Index y, Index x) { return dim.at(1, y, x); })));
}

TEST_P(Display, FitsContrastAfreshWhenAChannelComesFromAnotherImage) {
  // The first's limits would show more than half of the second's range, and so be kept after a filter.
  const StackInfo info{{.y = 1, .x = 2}, SampleType::UInt16};
  for (const auto& [name, greatest] : {std::pair{"dim.tif", 600}, std::pair{"bright.tif", 1000}}) {
    Volume volume(info.shape.volume(0, 0), info.type);
    volume.set(0, 0, 1, greatest);
    io::save(folder() / name, info,
             [&](Index, Index, const PlaneVisitor& visit) { visit(0, volume.plane(0)); });
  }
  drop({folder() / "dim.tif"});
  settle();
  for (const auto& [with, limit] : {std::pair{std::string("source"), "600"},
                                    std::pair{"file:" + (folder() / "bright.tif").string(), "1000"}}) {
    setRecipe({"merge-channels with=" + with});
    settle();
    viewer().moveTo(ui::Axis::Channel, 1);
    settle();
    EXPECT_EQ(textOf("high-limit"), limit);
  }
}

TEST_P(Display, TakesLimitsThatAreTypedOrDragged) {
  const auto source = byteStack({.y = 30, .x = 30});
  const auto value = [&](Index y, Index x) { return source->volume().at(0, y, x); };
  show({source});
  settle();
  enter("low-limit", "40");
  EXPECT_TRUE(shows(greyLook(source->info().shape, {40, 255}, value)));

  const auto& histogram = *window().findChild<ui::HistogramView*>();
  drag(histogram, {qRound(histogram.xOf(255)), 40}, {qRound(histogram.xOf(150)), 40});
  const double high = parseNumber(textOf("high-limit")).value_or(0);
  EXPECT_NEAR(high, 150, 1);
  EXPECT_TRUE(shows(greyLook(source->info().shape, {40, high}, value)));
}

TEST_P(Display, ReadsOutTheVoxelThatIsDrawnUnderThePointer) {
  const auto source =
      byteStack({.z = 3, .y = 2, .x = 2}, {.spacing = {2, 0.25, 0.25}, .unit = Unit::Micrometre});
  show({source});
  window().sliceView().zoomTo(32);
  ASSERT_TRUE(shows(greyLook(source->volume(), 1)));
  const QImage image = canvas();
  ASSERT_EQ(sliceIn(image).size(), QSize(64, 64));

  const ui::SliceView& view = window().sliceView();
  const QPoint middle = mouseAt(sliceIn(image).topLeft() + QPoint(32, 32));
  for (int offset = -3; offset <= 3; ++offset) {
    const QPoint at = middle + QPoint(offset, offset);
    moveMouse(view, at);
    const QPointF on_screen = QPointF(view.mapTo(&window(), at)) * view.devicePixelRatioF();
    const QPoint pixel = QPoint(std::floor(on_screen.x()), std::floor(on_screen.y())) -
                         view.mapTo(&window(), QPoint()) * view.devicePixelRatioF();
    EXPECT_THAT(textOf("readout"), EndsWith(concat("value = ", qRed(image.pixel(pixel))))) << offset;
  }
  EXPECT_THAT(textOf("readout"), StartsWith("x 1, y 1, z 1   (0.25, 0.25, 2 µm)"));
  moveMouse(view, {5, 5});
  EXPECT_EQ(textOf("readout"), "");
}

TEST_P(Display, ZoomsAboutThePointerAndPans) {
  const auto source = byteStack({.y = 10, .x = 12});
  show({source});
  window().sliceView().zoomTo(8);
  ASSERT_TRUE(shows(greyLook(source->volume(), 0)));
  const QRect before = sliceIn(canvas());

  turnWheel(mouseAt(before.topLeft()), 2, Qt::ControlModifier);
  ASSERT_TRUE(eventually([&] { return sliceIn(canvas()).size() == QSize(12, 10) * 16; }));
  const QRect zoomed = sliceIn(canvas());
  EXPECT_LE((zoomed.topLeft() - before.topLeft()).manhattanLength(), 2);

  drag(window().sliceView(), {100, 100}, {60, 120});
  EXPECT_TRUE(eventually([&] {
    return sliceIn(canvas()) == zoomed.translated(QPoint(-40, 20) * window().devicePixelRatioF());
  }));
  EXPECT_TRUE(shows(greyLook(source->volume(), 0)));
}

TEST_P(Display, ShowsTheFarEndOfASliceWiderThanAnyTexture) {
  Volume volume(boxOf({1, 2, 40000}), SampleType::UInt8);
  volume.set(0, 1, 39999, 255);
  show({std::make_shared<MemorySource>(volume)});
  viewer().editView([](ui::ViewState& view) { view.camera = {.fit = false, .y = 1, .x = 40000}; });
  settle();
  EXPECT_TRUE(eventually([&] {
    const QImage image = canvas();
    const QRect slice = sliceIn(image);
    return slice.height() == 2 && qRed(image.pixel(slice.bottomRight())) == 255 &&
           qRed(image.pixel(slice.bottomRight() - QPoint(1, 0))) == 0;
  }));
}

TEST_P(Display, ComparesBeforeAndAfterWithAKeyAndASplit) {
  const Shape shape{.y = 20, .x = 200};
  const auto source = byteStack(shape);
  const auto value = [&](Index y, Index x) { return source->volume().at(0, y, x); };
  const Look inverted = greyLook(shape, {255, 0}, value);
  setRecipe({"math op=invert"});
  show({source});
  settle();
  click("full-range");
  press(Qt::Key_5);
  ASSERT_TRUE(shows(inverted));
  const QRect slice = sliceIn(canvas());
  // The column from which the result is shown. The line and its handle cover some of the picture.
  const auto divides_at = [&](int column) {
    return eventually([&] {
      const QImage image = canvas();
      bool right = true;
      forEachVoxel(shape.volume(0, 0), [&](Index, Index y, Index x) {
        const QPoint pixel = slice.topLeft() + QPoint(x, y);
        const double wanted = pixel.x() < column ? value(y, x) : 255 - value(y, x);
        if (std::abs(pixel.x() - column) > 25 && qRed(image.pixel(pixel)) != wanted) right = false;
      });
      return right;
    });
  };

  hold(Qt::Key_B, true);
  EXPECT_TRUE(divides_at(canvas().width()));
  hold(Qt::Key_B, false);
  EXPECT_TRUE(shows(inverted));
  press(Qt::Key_B, Qt::ShiftModifier);
  EXPECT_TRUE(divides_at(slice.center().x()));
  drag(window().sliceView(), mouseAt({1.0 * slice.center().x(), 80}),
       mouseAt({slice.center().x() + 60.0, 80}));
  EXPECT_TRUE(divides_at(slice.center().x() + 60));
}

TEST_P(Display, AgreesWithTheCpuWithinOneGreyLevel) {
  openWindow(GetParam() != "copy_cuda");
  const StackInfo info{.shape = {.c = 2, .y = 400, .x = 512}, .type = SampleType::Float32};
  show({std::make_shared<MemorySource>(info, 4)});
  settle();
  find<QSlider>("gamma").setValue(-17);
  pick("colour-map", "Cyan");
  window().sliceView().zoomTo(0.73);
  settle();
  ASSERT_EQ(textOf("path"), "CPU");
  ASSERT_TRUE(
      eventually([&] { return std::abs(sliceIn(canvas()).width() - 0.73 * viewer().info().shape.x) < 1; }));
  const QImage of_cpu = canvas();

  useGpu();
  EXPECT_EQ(ui::keyOf(window().sliceView().path()), split(GetParam(), '_').front());
  const QRect slice = sliceIn(of_cpu);
  EXPECT_TRUE(
      shows({slice.height(), slice.width(), [&](Index y, Index x) {
               const QRgb pixel = of_cpu.pixel(slice.topLeft() + QPoint(x, y));
               return std::array<double, 3>{1.0 * qRed(pixel), 1.0 * qGreen(pixel), 1.0 * qBlue(pixel)};
             }}));
}

TEST_P(Display, DrawsRegionsAndMarksOverThePictureAndTakesThemAway) {
  const StackInfo info{.shape = {.y = 50, .x = 50}, .channels = {{.display_range = Interval{0, 255}}}};
  const Volume volume = Volume::random(info.shape.volume(0, 0), info.type, 1, {60, 90});
  show({std::make_shared<MemorySource>(info, std::vector{volume})});
  const Look bare = greyLook(volume, 0);
  ASSERT_TRUE(shows(bare));
  const auto at = [this](double y, double x) {
    return window().findChild<ui::RegionTool*>()->placeOf({y, x});
  };
  const auto colour_at = [&](double y, double x) {
    return canvas().pixelColor(at(y, x).toPoint() * window().devicePixelRatioF());
  };
  const auto is_yellow = [&](double y, double x) {
    return colour_at(y, x).red() > colour_at(y, x).blue() + 60;
  };

  press(Qt::Key_R);
  drag(window().sliceView(), at(5, 10).toPoint(), at(15, 40).toPoint());
  EXPECT_TRUE(eventually([&] { return is_yellow(5, 17) && is_yellow(7, 40); }));
  EXPECT_FALSE(is_yellow(45, 17));
  EXPECT_EQ(colour_at(10.5, 20.5).red(), volume.at(0, 10, 20));
  press(Qt::Key_Delete);
  EXPECT_TRUE(shows(bare));

  const auto has_white = [&] {
    const QImage image = canvas().convertToFormat(QImage::Format_RGB32);
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / 4);
    return std::ranges::count(pixels, qRgb(255, 255, 255)) > 0;
  };
  command("Colour Bar");
  EXPECT_TRUE(eventually(has_white));
  command("Colour Bar");
  EXPECT_TRUE(shows(bare));
}

TEST_P(Display, GivesAClosedTabsOpenGlWindowToTheNextWithoutItsMarks) {
  openWindow(GetParam() != "copy_cuda");
  ui::Workspace& workspace = window().workspace();
  if (gpu_) workspace.startGpu(makeGpu);
  std::vector<QPointer<QWindow>> seen;
  for (Index tab = 0; tab < 5; ++tab) {
    const auto source = byteStack({.y = 50 + tab, .x = 50});
    show({source});
    settle();
    EXPECT_EQ(ui::keyOf(window().sliceView().path()), split(GetParam(), '_').front());
    EXPECT_TRUE(shows(greyLook(source->volume(), 0)));
    command("Colour Bar");
    settle();
    for (QWindow* native : QGuiApplication::allWindows()) {
      const bool is_new = std::ranges::count(seen, native, &QPointer<QWindow>::data) == 0;
      if (is_new && dynamic_cast<ui::GlSurface*>(native) != nullptr) seen.emplace_back(native);
    }
    workspace.closePage(window().page());
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
  EXPECT_EQ(seen.size(), GetParam().starts_with("interop") ? 1 : 0);
}

TEST_P(Display, PaintsMasksAndLabelsOverTheirGreyImage) {
  // Two squares on a ramp, with a stripe of it between them.
  const Shape shape{.y = 20, .x = 40};
  const auto label = [](Index y, Index x) {
    return !Range{4, 15}.contains(y) ? 0 : Range{5, 16}.contains(x) ? 1 : Range{20, 33}.contains(x) ? 2 : 0;
  };
  Volume grey(shape.volume(0, 0), SampleType::UInt8);
  forEachVoxel(grey.box(),
               [&](Index z, Index y, Index x) { grey.set(z, y, x, 30 + x + (label(y, x) > 0 ? 120 : 0)); });
  const auto look = [&](double fill, double outline, double brightness, std::optional<Rgb> colour = {}) {
    return Look{shape.y, shape.x, [=](Index y, Index x) {
                  const int own = label(y, x);
                  const bool rim = label(y - 1, x) != own || label(y + 1, x) != own ||
                                   label(y, x - 1) != own || label(y, x + 1) != own;
                  const Rgb over = colour.value_or(labelColour(own));
                  const auto mix = [&](double part) {
                    return std::lerp(std::min(255.0, grey.at(0, y, x) * brightness), part,
                                     own == 0 ? 0 : std::round(255 * (rim ? outline : fill)) / 255);
                  };
                  return std::array{mix(over.red), mix(over.green), mix(over.blue)};
                }};
  };
  show({std::make_shared<MemorySource>(
      StackInfo{.shape = shape, .channels = {{.display_range = Interval{0, 255}}}}, std::vector{grey})});
  setRecipe({"threshold value=100", "label"});
  press(Qt::Key_5);
  EXPECT_TRUE(shows(look(0.4, 1, 1)));
  find<QSlider>("opacity").setValue(16);
  EXPECT_TRUE(shows(look(0.16, 0.4, 1)));
  click("outlines");
  enter("high-limit", "85");
  EXPECT_TRUE(shows(look(0, 1, 3)));
  moveMouse(window().sliceView(), mouseAt(sliceIn(canvas()).topLeft() + QPointF(26.5, 9.5)));
  EXPECT_THAT(textOf("readout"), ::testing::ContainsRegex("label = 2   value = 17[567]$"));

  click("step-0/title");
  EXPECT_TRUE(shows(look(0, 1, 3, kMaskColour)));
  press(Qt::Key_V);
  EXPECT_TRUE(shows(look(1, 1, 0, Rgb{255, 255, 255})));
  click("step-1/title");
  EXPECT_TRUE(shows(look(1, 1, 0)));
}

INSTANTIATE_TEST_SUITE_P(, Display,
                         ::testing::Values("cpu", "copy_stand_in", "interop_stand_in", "copy_cuda",
                                           "interop_cuda"),
                         [](const auto& path) { return path.param; });

}  // namespace
}  // namespace lamina::testing
