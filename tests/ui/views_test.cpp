#include <QClipboard>
#include <QGuiApplication>
#include <cmath>

#include "io/formats.h"
#include "tests/ui/window_test.h"

namespace lamina::testing {
namespace {

using ::testing::HasSubstr;

class Sights : public WindowTest {
 protected:
  /// Its slices are twice as far apart as its pixels. It opens at z 5, y 10 and x 15.
  const Volume& showBytes() {
    stack_ = byteStack({.z = 10, .y = 20, .x = 30}, {{1.0, 0.5, 0.5}, Unit::Micrometre});
    show({stack_});
    settle();
    return stack_->volume();
  }

  ui::SliceView& view() const { return window().sliceView(); }
  const views::Sight& sight() const { return viewer().view().sight; }

  /// Where the middle of a voxel of a part of the canvas is, in the widget's units.
  QPoint middleOf(const QRect& pane, Index row, Index rows, Index column, Index columns) const {
    const QPointF pixel(pane.x() + (column + 0.5) * pane.width() / columns,
                        pane.y() + (row + 0.5) * pane.height() / rows);
    return (pixel / view().devicePixelRatioF()).toPoint();
  }

  /// Whether a part of the screen comes to show a plane. Voxels are looked at off their middle, where no
  /// crosshair is.
  ::testing::AssertionResult showsPlane(const QRect& pane, Index rows, Index columns,
                                        const std::function<double(Index, Index)>& value) const {
    settle();
    const QImage image = canvas();
    for (Index i = 0; i < rows * columns; ++i) {
      const Index row = i / columns;
      const Index column = i % columns;
      const int grey =
          qGreen(image.pixel(pane.x() + static_cast<int>((column + 0.25) * pane.width() / columns),
                             pane.y() + static_cast<int>((row + 0.25) * pane.height() / rows)));
      if (std::abs(grey - value(row, column)) > 1) {
        return ::testing::AssertionFailure()
               << "Row " << row << ", column " << column << " is " << grey << ", not " << value(row, column);
      }
    }
    return ::testing::AssertionSuccess();
  }

  /// The part of the canvas that is grey, which the background, the tags and the axes are not.
  QRect greyPart() const {
    settle();
    const QImage image = canvas();
    QRect part;
    for (int y = 2; y < image.height() - 2; ++y) {
      for (int x = 2; x < image.width() - 2; ++x) {
        if (qIsGray(image.pixel(x, y))) part |= QRect(x, y, 1, 1);
      }
    }
    return part;
  }

  /// XY, XZ and YZ of showBytes(), which are 30, 20 and 20 long.
  std::array<QRect, 3> orthogonalPanes() const {
    const QRect all = greyPart();
    const int gap = static_cast<int>(8 * view().devicePixelRatioF());
    const int side = (all.height() - gap) / 2;
    EXPECT_NEAR(all.width() - gap, 2.5 * side, 3);
    const QRect xy(all.topLeft(), all.size() - QSize(side + gap, side + gap));
    return {xy, QRect(all.x(), xy.bottom() + 1 + gap, xy.width(), side),
            QRect(xy.right() + 1 + gap, all.y(), side, xy.height())};
  }

 private:
  std::shared_ptr<HookedSource> stack_;
};

TEST_F(Sights, PixelsThatAreNotSquareKeepTheirShape) {
  const auto stack = byteStack({.y = 10, .x = 40}, {{std::nullopt, 3.0, 1.0}, Unit::Millimetre});
  show({stack});
  const QRect slice = greyPart();
  EXPECT_NEAR(slice.height(), 0.75 * slice.width(), 2);
  EXPECT_TRUE(showsPlane(slice, 10, 40, [&](Index y, Index x) { return stack->volume().at(0, y, x); }));
  moveMouse(view(), middleOf(slice, 8, 10, 33, 40));
  EXPECT_THAT(textOf("readout"), HasSubstr("x 33, y 8"));
  EXPECT_FALSE(isShown("sight-bar"));
}

TEST_F(Sights, OrthogonalViewsFollowTheCrosshairAndTheRecipe) {
  const Volume& volume = showBytes();
  press(Qt::Key_H, Qt::ControlModifier | Qt::ShiftModifier);
  const std::array<QRect, 3> panes = orthogonalPanes();
  const auto expectPlanes = [&](Index z, Index y, Index x, double added) {
    const auto at = [&](Index k, Index j, Index i) { return std::min(255.0, volume.at(k, j, i) + added); };
    EXPECT_TRUE(showsPlane(panes[0], 20, 30, [&](Index row, Index column) { return at(z, row, column); }));
    EXPECT_TRUE(showsPlane(panes[1], 10, 30, [&](Index row, Index column) { return at(row, y, column); }));
    EXPECT_TRUE(showsPlane(panes[2], 20, 10, [&](Index row, Index column) { return at(column, row, x); }));
  };
  expectPlanes(5, 10, 15, 0);

  drag(view(), middleOf(panes[1], 7, 10, 20, 30), middleOf(panes[1], 2, 10, 4, 30));
  turnWheel(middleOf(panes[1], 0, 10, 0, 30), -3);
  press(Qt::Key_Right, Qt::ShiftModifier);
  expectPlanes(2, 13, 5, 0);
  moveMouse(view(), middleOf(panes[2], 17, 20, 8, 10));
  EXPECT_THAT(textOf("readout"), HasSubstr("x 5, y 17, z 8"));
  EXPECT_THAT(textOf("readout"), HasSubstr("value = " + std::to_string(int(volume.at(8, 17, 5)))));

  viewer().editView([](ui::ViewState& state) {
    for (auto& [key, limits] : state.limits) limits.origin = decltype(limits.origin)::User;
  });
  setRecipe({"math op=add value=40"});
  expectPlanes(2, 13, 5, 40);
}

TEST_F(Sights, AnMrcKeepsItsStoredOrderAndOffersYUpward) {
  const StackInfo info{.shape = {.y = 3, .x = 2}, .type = SampleType::UInt16};
  Volume volume(info.shape.volume(0, 0), info.type);
  volume.set(0, 0, 0, 900);
  for (const char* name : {"first.mrc", "second.mrc", "third.tif"}) {
    io::save(folder() / name, info,
             [&](Index, Index, const PlaneVisitor& visit) { visit(0, volume.plane(0)); });
  }
  const auto brightInRow = [&](Index row) {
    return greyLook(info.shape, {0, 1}, [row](Index y, Index x) { return y == row && x == 0; });
  };
  drop({folder() / "first.mrc"});
  EXPECT_TRUE(shows(brightInRow(0)));
  click("y-upward");
  EXPECT_TRUE(shows(brightInRow(2)));
  moveMouse(view(), middleOf(greyPart(), 2, 3, 0, 2));
  EXPECT_THAT(textOf("readout"), ::testing::AllOf(HasSubstr("x 0, y 0"), HasSubstr("value = 900")));

  QGuiApplication::clipboard()->setText("none");
  press(Qt::Key_C);
  const QImage copied = copiedPicture();
  ASSERT_FALSE(copied.isNull());
  EXPECT_EQ(qGray(copied.pixel(0, copied.height() - 1)), 255);
  EXPECT_EQ(qGray(copied.pixel(0, 0)), 0);

  drop({folder() / "second.mrc"});
  settle();
  EXPECT_TRUE(shows(brightInRow(2)));
  drop({folder() / "third.tif"});
  settle();
  EXPECT_TRUE(shows(brightInRow(0)));
  EXPECT_FALSE(isShown("y-upward"));
}

TEST_F(Sights, WithYUpwardThePointerAndTheKeysStillGoWhereTheyPoint) {
  const Volume& volume = showBytes();
  press(Qt::Key_U);
  const QPoint at = middleOf(greyPart(), 6, 20, 18, 30);
  turnWheel(at, 2, Qt::ControlModifier);
  drag(view(), at, at + QPoint(20, 40));
  settle();
  moveMouse(view(), at + QPoint(20, 40));
  EXPECT_THAT(textOf("readout"), HasSubstr("x 18, y 13"));

  press(Qt::Key_4);
  click("sight-bar/ortho");
  const std::array<QRect, 3> panes = orthogonalPanes();
  clickAt(view(), middleOf(panes[2], 3, 20, 7, 10));
  press(Qt::Key_Up, Qt::ShiftModifier);
  EXPECT_TRUE(showsPlane(panes[0], 20, 30, [&](Index row, Index x) { return volume.at(7, 19 - row, x); }));
  EXPECT_TRUE(showsPlane(panes[1], 10, 30, [&](Index z, Index x) { return volume.at(z, 17, x); }));
  EXPECT_TRUE(showsPlane(panes[2], 20, 10, [&](Index row, Index z) { return volume.at(z, 19 - row, 15); }));
  const QPoint on_line = middleOf(panes[0], 2, 20, 3, 30) * view().devicePixelRatioF();
  const QImage image = canvas();
  EXPECT_TRUE(std::ranges::any_of(std::array{-2, -1, 0, 1, 2},
                                  [&](int off) { return !qIsGray(image.pixel(on_line + QPoint(0, off))); }));

  click("sight-bar/oblique");
  viewer().editView([](ui::ViewState& state) { state.sight.cut.oblique = {}; });
  settle();
  moveMouse(view(), view().rect().center() -
                        QPoint(0, static_cast<int>(4.5 * view().zoom() / view().devicePixelRatioF())));
  EXPECT_THAT(textOf("readout"), HasSubstr("y 14, z 7"));
}

TEST_F(Sights, OrthogonalViewsZoomAboutThePointerTogether) {
  showBytes();
  click("sight-bar/ortho");
  const QPoint at = middleOf(orthogonalPanes()[0], 12, 20, 18, 30);
  const double fitted = view().zoom();
  turnWheel(at, 6, Qt::ControlModifier);
  settle();
  EXPECT_GT(view().zoom(), 4 * fitted);
  moveMouse(view(), at);
  EXPECT_THAT(textOf("readout"), HasSubstr("x 18, y 12, z 5"));
  moveMouse(view(), {at.x(), view().height() - 60});
  EXPECT_THAT(textOf("readout"), HasSubstr("x 18, y 10"));
}

TEST_F(Sights, ASlabCombinesItsSlices) {
  // With room for each method's own chip.
  window().resize(1100, 700);
  const Volume& volume = showBytes();
  find("sight-bar/thickness").setFocus();
  press(Qt::Key_Right);
  press(Qt::Key_Right);
  click("sight-bar/mean");
  EXPECT_EQ(textOf("sight-bar/depth"), "3 slices");
  EXPECT_TRUE(shows(greyLook({.y = 20, .x = 30}, {0, 255}, [&](Index y, Index x) {
    return (volume.at(4, y, x) + volume.at(5, y, x) + volume.at(6, y, x)) / 3;
  })));

  for (const char* button : {"sight-bar/xz", "sight-bar/whole", "sight-bar/min"}) click(button);
  EXPECT_TRUE(showsPlane(greyPart(), 10, 30, [&](Index z, Index x) {
    double least = 255;
    for (Index y = 0; y < 20; ++y) least = std::min(least, volume.at(z, y, x));
    return least;
  }));
}

TEST_F(Sights, TheObliquePlaneTurnsWithTheMouseAndBecomesAStep) {
  const Volume& volume = showBytes();
  click("sight-bar/oblique");
  settle();
  // From a tilt of 30 degrees to one of 90, at a quarter of a degree for each pixel.
  drag(view(), {200, 300}, {200, 60});
  settle();
  EXPECT_NEAR(sight().cut.oblique.tilt, 90, 1e-6);
  viewer().editView([](ui::ViewState& state) { state.sight.cut.oblique = {.tilt = 90}; });
  click("sight-panel/add-step");
  ASSERT_EQ(recipe().steps.size(), 1);
  EXPECT_EQ(recipe().steps[0].op, "section");
  viewer().editView([](ui::ViewState& state) {
    for (auto& [key, limits] : state.limits) limits.origin = decltype(limits.origin)::User;
  });
  EXPECT_TRUE(shows(greyLook({.y = 20, .x = 30}, {0, 255}, [&](Index row, Index x) {
    const Index z = row / 2;
    return 0.75 * volume.at(z, 10, x) + 0.25 * volume.nearest(row % 2 == 0 ? z - 1 : z + 1, 10, x);
  })));
}

TEST_F(Sights, TheVolumeComesToRestAsAFullPictureOfItsClippingBox) {
  // A box of 10 x 6 x 4 voxels, which is 10 x 6 x 8 in space.
  Volume volume(boxOf({10, 20, 30}), SampleType::UInt8);
  forEachVoxel({0, 0, {3, 7}, {7, 13}, {10, 20}},
               [&](Index z, Index y, Index x) { volume.set(z, y, x, 200); });
  const StackInfo info{{1, 1, 10, 20, 30}, SampleType::UInt8, StackKind::Intensity, {{2.0, 1.0, 1.0}}};
  show({std::make_shared<MemorySource>(info, std::vector{volume})});
  settle();
  click("sight-bar/3d");
  click("sight-panel/axes");
  viewer().editView([](ui::ViewState& state) { state.sight.look.orientation = {}; });
  const auto expectBright = [&](double width, double height) {
    settle();
    const QImage image = canvas();
    QRect bright;
    for (int y = 2; y < image.height() - 2; ++y) {
      for (int x = 2; x < image.width() - 2; ++x) {
        if (qGreen(image.pixel(x, y)) > 127) bright |= QRect(x, y, 1, 1);
      }
    }
    EXPECT_NEAR(bright.width(), width * view().zoom(), 1.5);
    EXPECT_NEAR(bright.height(), height * view().zoom(), 1.5);
  };
  expectBright(10, 6);
  find("sight-panel/clip-x").setFocus();
  for (int i = 0; i < 14; ++i) press(Qt::Key_Right);
  EXPECT_EQ(textOf("sight-panel/clip-x-value"), "14:30");
  expectBright(6, 6);
  drag(view(), {100, 100}, {325, 100});
  turnWheel({200, 200}, 1);
  expectBright(8, 6);
}

TEST_F(Sights, TheOpacityCurveIsEditedByMouseAndKeyboard) {
  showBytes();
  click("sight-bar/3d");
  click("sight-bar/translucent");
  QWidget& editor = find("opacity-curve");
  const std::size_t points = sight().look.opacity.size();
  drag(editor, {editor.width() * 3 / 4, editor.height() - 25}, {editor.width() * 3 / 4, -20});
  ASSERT_EQ(sight().look.opacity.size(), points + 1);
  EXPECT_EQ(sight().look.opacity[points - 1].opacity, 1);
  EXPECT_NEAR(sight().look.opacity[points - 1].level, 0.75, 0.03);
  press(Qt::Key_Delete);
  EXPECT_EQ(sight().look.opacity, views::VolumeLook{}.opacity);
}

}  // namespace
}  // namespace lamina::testing
