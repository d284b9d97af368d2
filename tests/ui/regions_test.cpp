#include <QClipboard>
#include <QGuiApplication>
#include <fstream>

#include "core/text.h"
#include "io/atomic_file.h"
#include "regions/roi_file.h"
#include "tests/ui/window_test.h"
#include "ui/regions/region_tool.h"

namespace lamina::testing {
namespace {

class Regions : public WindowTest {
 protected:
  using Cells = std::map<std::string, std::vector<double>>;

  void SetUp() override {
    WindowTest::SetUp();
    show({stack_});
    settle();
  }

  const Volume& voxels(Index t = 0) const { return stack_->volume(t, 0); }
  const regions::Regions& all() const { return window().page().regions().regions(); }
  const regions::Path& pathOf(std::size_t index) const { return all().at(index).paths.at(0); }

  /// The point of the canvas at a point of the slice.
  QPoint at(double y, double x) const {
    return window().findChild<ui::RegionTool*>()->placeOf({y, x}).toPoint();
  }
  void dragOver(regions::Point from, regions::Point to) const {
    drag(window().sliceView(), at(from.y, from.x), at(to.y, to.x));
    settle();
  }
  void clickOn(double y, double x, Qt::KeyboardModifiers modifiers = {}) const {
    moveMouse(window().sliceView(), at(y, x));
    clickAt(window().sliceView(), at(y, x), modifiers);
    settle();
  }

  static Cells cellsOf(const std::string& text, char separator) {
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    const std::vector<std::string_view> names = split(lines.at(0), separator);
    Cells cells;
    for (std::size_t line = 1; line < lines.size(); ++line) {
      const std::vector<std::string_view> row = split(lines[line], separator);
      for (std::size_t i = 0; i < names.size(); ++i)
        cells[std::string(names[i])].push_back(parseNumber(row.at(i)).value_or(NAN));
    }
    return cells;
  }
  Cells copied(const QString& what) const {
    QGuiApplication::clipboard()->setText("none");
    command(what);
    EXPECT_TRUE(eventually([] { return QGuiApplication::clipboard()->text() != "none"; }));
    return cellsOf(QGuiApplication::clipboard()->text().toStdString(), '\t');
  }

  double meanOf(Range y, Range x, Index z = 0, Index t = 0) const {
    double sum = 0;
    forEachVoxel({0, 0, {z, z + 1}, y, x},
                 [&](Index slice, Index row, Index column) { sum += voxels(t).at(slice, row, column); });
    return sum / static_cast<double>(y.size() * x.size());
  }

  std::shared_ptr<HookedSource> stack_ = byteStack({3, 1, 12, 30, 40}, {{2, 0.5, 0.5}, Unit::Micrometre, 10});
};

TEST_F(Regions, ARectangleIsMeasuredLiveAsItAndTheRecipeChange) {
  viewer().moveTo(ui::Axis::Z, 0);
  press(Qt::Key_R);
  dragOver({20, 25}, {10, 5});
  ASSERT_TRUE(isShown("regions"));
  Cells cells = copied("Copy Statistics");
  EXPECT_EQ(cells["area"], std::vector{200 * 0.25});
  EXPECT_DOUBLE_EQ(cells["mean"].at(0), meanOf({10, 20}, {5, 25}));

  dragOver({15, 25}, {17, 30});
  dragOver({13, 12}, {11, 15});
  press(Qt::Key_Down);
  viewer().moveTo(ui::Axis::Z, 4);
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({9, 19}, {8, 33}, 4));

  window().document().replaceRecipe({{parseStep("flip axis=z"), parseStep("bin factor=1,1,1")}}, "Flip");
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({9, 19}, {8, 33}, 4));
  EXPECT_EQ(viewer().view().position.z, 7);
  for (int undone = 0; undone < 4; ++undone) press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({10, 20}, {5, 25}, 4));
}

TEST_F(Regions, TheOutlineIsDrawnOnThePixelsThatAreMeasured) {
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  const auto is_yellow = [this](double y, double x) {
    const QColor colour = canvas().pixelColor(at(y, x) * window().devicePixelRatioF());
    return colour.red() > colour.blue() + 60;
  };
  EXPECT_TRUE(eventually([&] { return is_yellow(20, 9) && is_yellow(12, 5); }));
  EXPECT_FALSE(is_yellow(19.5, 9));
  press(Qt::Key_Delete);
  EXPECT_TRUE(all().empty());
  EXPECT_TRUE(eventually([&] { return !is_yellow(20, 9); }));
}

TEST_F(Regions, TheirKeysDoNotReachTheRecipeOrItsTable) {
  setRecipe({"align"});
  settle();
  for (QWidget* focused : std::array<QWidget*, 2>{nullptr, &window().sliceView()}) {
    press(Qt::Key_A);
    settle();
    (focused != nullptr ? *focused : find("region-list/rows")).setFocus();
    press(Qt::Key_C, Qt::ControlModifier);
    EXPECT_EQ(QGuiApplication::clipboard()->text().contains("pixels"), focused == nullptr);
    press(Qt::Key_Delete);
    press(Qt::Key_Delete);
    EXPECT_TRUE(all().empty());
    EXPECT_EQ(recipe().steps.size(), 1);
  }
}

TEST_F(Regions, EscapeStopsPlayingBeforeItClearsTheSelection) {
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  press(Qt::Key_Backslash);
  ASSERT_TRUE(viewer().inMotion());
  press(Qt::Key_Escape);
  settle();
  EXPECT_FALSE(viewer().inMotion());
  press(Qt::Key_Delete);
  EXPECT_TRUE(all().empty());
}

TEST_F(Regions, WithYUpwardTheyAreDrawnOnStoredRows) {
  press(Qt::Key_U);
  press(Qt::Key_R);
  settle();
  const QRectF slice = sliceIn(canvas());
  const auto share = [&](double right, double down) {
    return ((slice.topLeft() + QPointF(right * slice.width(), down * slice.height())) /
            window().devicePixelRatioF())
        .toPoint();
  };
  drag(window().sliceView(), share(0.25, 0.1), share(0.5, 0.3));
  press(Qt::Key_Up);
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({22, 28}, {10, 20}, 6));
}

TEST_F(Regions, UnderLabelsTheGreyImageIsMeasuredUnlessTheyAreAlone) {
  setRecipe({"threshold value=-1", "label"});
  settle();
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({10, 20}, {5, 25}, 6));
  EXPECT_EQ(textOf("where"), "in the grey image");
  for (int turn = 0; turn < 2; ++turn) press(Qt::Key_V);
  EXPECT_EQ(copied("Copy Statistics")["mean"], std::vector{1.0});
  EXPECT_EQ(textOf("where"), "in the labels");
}

TEST_F(Regions, GiveTheShareOfForegroundInASliceAndInAllWhateverTheLook) {
  const double level = voxels().at(6, 14, 12);
  const auto percent = [&](Range z) {
    double count = 0;
    const Box box{.z = z, .y = {10, 20}, .x = {5, 25}};
    forEachVoxel(box,
                 [&](Index slice, Index y, Index x) { count += voxels().at(slice, y, x) > level ? 1 : 0; });
    return 100 * count / box.voxels();
  };
  setRecipe({concat("threshold value=", level), "label"});
  settle();
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  press(Qt::Key_K, Qt::ShiftModifier);
  pick("statistic", "% foreground");
  for (int look = 0; look < 3; ++look) {
    settle();
    EXPECT_DOUBLE_EQ(copied("Copy Statistics")["foreground_percent"].at(0), percent({6, 7}));
    EXPECT_EQ(textOf("region-plot/caption"),
              concat(formatNumber(percent(voxels().box().z), 4), "% in all slices"));
    press(Qt::Key_V);
  }
}

TEST_F(Regions, TheirPanelIsPutAwayInViewsThatDoNotDrawThem) {
  press(Qt::Key_A);
  ASSERT_TRUE(isShown("regions"));
  click("sight-bar/ortho");
  EXPECT_FALSE(isShown("regions"));
  press(Qt::Key_1, Qt::AltModifier);
  EXPECT_TRUE(isShown("regions"));
  press(Qt::Key_3);
  press(Qt::Key_T);
  EXPECT_TRUE(isShown("regions"));
  EXPECT_EQ(viewer().view().sight.cut.view, views::View::XY);
  click("close-regions");
  for (int turn = 0; turn < 2; ++turn) press(Qt::Key_3);
  EXPECT_FALSE(isShown("regions"));
}

TEST_F(Regions, AToolReturnsToTheSliceAndDrawsOnPixelsThatAreNotSquare) {
  show({byteStack({1, 1, 4, 20, 80}, {{1, 2, 0.5}, Unit::Micrometre})});
  settle();
  press(Qt::Key_2, Qt::AltModifier);
  settle();
  press(Qt::Key_R);
  settle();
  const QRectF slice = sliceIn(canvas());
  const auto share = [&](double of) {
    return ((slice.topLeft() + of * QPointF(slice.width(), slice.height())) / window().devicePixelRatioF())
        .toPoint();
  };
  drag(window().sliceView(), share(0.25), share(0.75));
  EXPECT_EQ(pathOf(0), (regions::Path{{5, 20}, {15, 60}}));
  EXPECT_EQ(copied("Copy Statistics")["area"], std::vector{400.0});
}

TEST_F(Regions, EachToolDrawsItsKind) {
  command("Show Statistics");
  press(Qt::Key_G);
  for (const regions::Point corner : {regions::Point{2, 2}, {2, 12}, {9, 12}, {12, 2}, {2, 2}})
    clickOn(corner.y, corner.x);
  press(Qt::Key_E);
  dragOver({15, 2}, {25, 12});
  press(Qt::Key_N);
  for (const regions::Point corner : {regions::Point{2, 20}, {2, 30}, {9, 30}}) clickOn(corner.y, corner.x);
  press(Qt::Key_Return);
  press(Qt::Key_P);
  for (const double x : {20.5, 30.5, 36.5}) clickOn(26.5, x);
  clickOn(26.5, 30.5, Qt::AltModifier);
  press(Qt::Key_F);
  dragOver({12, 16}, {22, 38});

  std::vector<std::string> names;
  for (const regions::Region& region : all()) names.push_back(region.name);
  ASSERT_THAT(names, ::testing::ElementsAre("Polygon 1", "Ellipse 1", "Line 1", "Points 1", "Freehand 1"));
  ASSERT_EQ(pathOf(0).size(), 4U);
  EXPECT_NEAR(pathOf(0)[2].y, 9, 0.15);
  EXPECT_NEAR(pathOf(0)[2].x, 12, 0.15);
  EXPECT_EQ(pathOf(1), (regions::Path{{15, 2}, {25, 12}}));
  EXPECT_EQ(pathOf(2).size(), 3U);
  EXPECT_EQ(pathOf(3), (regions::Path{{26.5, 20.5}, {26.5, 36.5}}));
  EXPECT_EQ(pathOf(4).size(), 6U);

  press(Qt::Key_H);
  clickOn(5, 6);
  dragOver(pathOf(0)[2], {13, 15});
  EXPECT_NEAR(pathOf(0)[2].x, 15, 0.15);
}

TEST_F(Regions, TheKeyboardAloneGivesAProfile) {
  viewer().moveTo(ui::Axis::Z, 2);
  press(Qt::Key_N);
  press(Qt::Key_Return);
  press(Qt::Key_Y);
  typeInto("region-properties/left", "3.5");
  typeInto("region-properties/top", "7.5");
  typeInto("region-properties/width", "20");
  enter("region-properties/name", "Axon");
  ASSERT_EQ(all().at(0).name, "Axon");
  Cells cells = copied("Copy Plot Values");
  ASSERT_EQ(cells["value"].size(), 21U);
  for (Index i = 0; i <= 20; ++i) {
    EXPECT_EQ(cells["value"][i], voxels().at(2, 7, 3 + i));
    EXPECT_NEAR(cells["distance"][i], 0.5 * i, 1e-9);
  }
}

TEST_F(Regions, PlotsThroughDepthAndTimeAreExportedAndLeadToTheirSlices) {
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  click("region-plot/z");
  command("Export Plot Values");
  chooseFile(folder() / "plot.csv");
  ASSERT_TRUE(eventually([&] { return exists(folder() / "plot.csv"); }));
  std::ifstream file(folder() / "plot.csv");
  Cells cells = cellsOf({std::istreambuf_iterator<char>(file), {}}, ',');
  ASSERT_EQ(cells["mean"].size(), 12U);
  for (Index z = 0; z < 12; ++z) {
    EXPECT_DOUBLE_EQ(cells["mean"][z], meanOf({10, 20}, {5, 25}, z));
    EXPECT_EQ(cells["depth"][z], 2 * z);
  }
  const QWidget& plot = find("region-plot/plot");
  clickAt(plot, {plot.width() - 3, plot.height() / 2});
  EXPECT_EQ(viewer().view().position.z, 11);

  click("region-plot/time");
  cells = copied("Copy Plot Values");
  EXPECT_EQ(cells["time_s"], (std::vector<double>{0, 10, 20}));
  EXPECT_DOUBLE_EQ(cells["mean"].at(2), meanOf({10, 20}, {5, 25}, 11, 2));
}

TEST_F(Regions, CropIsOneStepAndTheRegionStaysOnItsVoxels) {
  viewer().moveTo(ui::Axis::Z, 0);
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  press(Qt::Key_X, Qt::ShiftModifier);
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({10, 20}, {5, 25}));
  EXPECT_EQ(viewer().info().shape, (Shape{3, 1, 12, 10, 20}));
  command("Save Regions");
  chooseFile(folder() / "one.roi");
  ASSERT_TRUE(eventually([&] { return exists(folder() / "one.roi"); }));
  EXPECT_EQ(regions::loadRois(folder() / "one.roi", {}).at(0).paths[0], (regions::Path{{0, 0}, {10, 20}}));
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(recipe().steps.empty());
  EXPECT_EQ(all().size(), 1U);
}

TEST_F(Regions, ClearOutsideKeepsJustThePixelsThatAreMeasured) {
  press(Qt::Key_E);
  dragOver({4, 5}, {21, 30});
  auto inside = copied("Copy Statistics");
  command("Clear Outside");
  ASSERT_EQ(recipe().steps.size(), 1);
  EXPECT_EQ(formatStep(recipe().steps[0]), "clear area=ellipse:4,5+21,30 positions=source");
  settle();
  press(Qt::Key_A);
  EXPECT_EQ(copied("Copy Statistics")["sum"].at(1), inside["sum"].at(0));
  window().document().changeStep(0, parseStep("clear area=ellipse:4,5+21,30 mode=omit"), "Omit");
  auto whole = copied("Copy Statistics");
  EXPECT_EQ(whole["pixels"].at(1), inside["pixels"].at(0));
  EXPECT_EQ(whole["min"].at(1), inside["min"].at(0));
}

TEST_F(Regions, ATypedAreaStaysOnItsVoxelsWhenACropComesBeforeIt) {
  setRecipe({"clear area=rectangle:10,5+20,25 mode=omit"});
  settle();
  window().document().interpose(0, parseStep("crop y=4: x=3:"), "Crop");
  settle();
  press(Qt::Key_A);
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({10, 20}, {5, 25}, 6));
}

TEST_F(Regions, AThresholdIsLimitedToOneAfterItsFiltersInOneUndo) {
  const double level = voxels().at(6, 14, 12);
  setRecipe({"crop x=2:", "median radius=0", concat("threshold value=", level), "label"});
  settle();
  const Recipe before = recipe();
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  command("Threshold Within Region");
  settle();
  ASSERT_EQ(recipe().steps.size(), 5);
  EXPECT_EQ(formatStep(recipe().steps[2]), "clear area=rectangle:10,7+20,27 mode=omit positions=source");
  double count = 0;
  const Box box{.z = voxels().box().z, .y = {10, 20}, .x = {7, 27}};
  forEachVoxel(box, [&](Index z, Index y, Index x) { count += voxels().at(z, y, x) > level ? 1 : 0; });
  EXPECT_EQ(textOf("region-plot/caption"),
            concat(formatNumber(100 * count / box.voxels(), 4), "% in all slices"));
  EXPECT_THAT(textOf("step-4/count"), ::testing::EndsWith("% of the whole volume"));
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(recipe(), before);
}

TEST_F(Regions, LimitingAThresholdAddsOneOrReplacesItsArea) {
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  command("Threshold Within Region");
  settle();
  press(Qt::Key_E);
  dragOver({2, 2}, {8, 30});
  command("Threshold Within Region");
  ASSERT_EQ(recipe().steps.size(), 2);
  EXPECT_EQ(recipe().steps[0].arguments.at("area"), "ellipse:2,2+8,30");
  EXPECT_EQ(recipe().steps[1].op, "threshold");
}

TEST_F(Regions, DroppedFilesAreAddedOrRefusedByName) {
  const regions::Regions set{{regions::Kind::Rectangle, {regions::Path{{1, 2}, {8, 9}}}, "cell", 1, 9, 1}};
  regions::saveRois(set, stack_->info().shape, folder() / "RoiSet.zip", false);
  drop({folder() / "RoiSet.zip"});
  ASSERT_TRUE(eventually([&] { return all() == set; }));
  EXPECT_DOUBLE_EQ(copied("Copy Statistics")["mean"].at(0), meanOf({1, 8}, {2, 9}, 9, 1));

  io::writeTextFile(folder() / "cut.roi", "Iout", false);
  drop({folder() / "cut.roi"});
  EXPECT_THAT(textOf("notice"), ::testing::HasSubstr("cut.roi: is damaged"));
  EXPECT_EQ(all(), set);
}

TEST_F(Regions, TheWindowGoesOnWhileAPlotWaitsForTheDisk) {
  press(Qt::Key_R);
  dragOver({10, 5}, {20, 25});
  const auto slow = byteStack({3, 1, 2, 30, 40});
  slow->before_read = [this](const Box& slice) {
    if (slice.t == 2) gate().wait();
  };
  show({slow});
  ASSERT_TRUE(eventually([&] { return !viewer().waiting(); }));
  press(Qt::Key_Y, Qt::ShiftModifier);
  ASSERT_TRUE(eventually([&] { return gate().reached(); }));
  press(Qt::Key_Right);
  EXPECT_EQ(pathOf(0)[0], (regions::Point{10, 6}));
  gate().open();
  EXPECT_EQ(copied("Copy Plot Values")["mean"].size(), 3U);
}

}  // namespace
}  // namespace lamina::testing
