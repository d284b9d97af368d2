#include <QAbstractSlider>
#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QHeaderView>
#include <QTableView>
#include <QUndoStack>

#include "core/text.h"
#include "figure/look/colour_maps.h"
#include "ops/segmentation/positions.h"
#include "tests/ui/window_test.h"
#include "ui/forms/level_histogram.h"
#include "ui/objects/plot_axis.h"
#include "ui/objects/plot_view.h"
#include "ui/text.h"
#include "ui/theme/theme.h"

namespace lamina::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// In a stack of 30 x 20 x 6:
///
/// | label | voxels | value | where |
/// | 1     | 48     | 120   | a box around y 4, x 4 |
/// | 2     | 144    | 160   | a box around y 5, x 14 |
/// | 3     | 38     | 200   | a U in slice 3 alone, whose centroid lies in its hollow |
/// | 4     | 20     | 240   | a box in slice 5 alone, around y 14, x 24, and only at the first time point |
int objectAt(Index t, Index z, Index y, Index x) {
  const auto within = [&](Range slices, Range rows, Range columns) {
    return slices.contains(z) && rows.contains(y) && columns.contains(x);
  };
  if (within({1, 4}, {2, 6}, {2, 6})) return 1;
  if (within({2, 5}, {2, 8}, {10, 18})) return 2;
  if (within({3, 4}, {10, 17}, {3, 12}) && !within({3, 4}, {10, 15}, {5, 10})) return 3;
  return t == 0 && within({5, 6}, {12, 16}, {22, 27}) ? 4 : 0;
}

class Objects : public WindowTest {
 protected:
  void begin(const std::vector<std::string>& steps = {"threshold value=100", "label", "measure"}) {
    const StackInfo info{.shape = {.t = 2, .z = 6, .y = 20, .x = 30},
                         .channels = {{.display_range = Interval{0, 255}}}};
    std::vector<Volume> volumes;
    for (Index t = 0; t < 2; ++t) {
      Volume& volume = volumes.emplace_back(info.shape.volume(t, 0), info.type);
      forEachVoxel(volume.box(), [&](Index z, Index y, Index x) {
        const int object = objectAt(t, z, y, x);
        volume.set(z, y, x, object == 0 ? 40 : 80 + 40 * object);
      });
    }
    window().resize(1366, 740);
    show({std::make_shared<MemorySource>(info, volumes)});
    setRecipe(steps);
    settle();
  }

  QTableView& rows() const { return find<QTableView>("table/rows"); }
  int sectionOf(const QString& name) const {
    for (int section = 0; section < rows().model()->columnCount(); ++section) {
      if (rows().model()->headerData(section, Qt::Horizontal) == name) return section;
    }
    throw std::runtime_error("The table has no column " + name.toStdString());
  }
  std::vector<double> cells(const QString& column, bool only_selected = false) const {
    settle();
    std::vector<double> values;
    for (int line = 0; line < rows().model()->rowCount(); ++line) {
      const QModelIndex cell = rows().model()->index(line, sectionOf(column));
      if (!only_selected || cell.data(Qt::BackgroundRole) == ui::theme::kLit)
        values.push_back(cell.data().toDouble());
    }
    return values;
  }
  std::vector<double> selected() const { return cells("label", true); }
  void clickRow(int line, Qt::KeyboardModifiers modifiers = {}) const {
    clickAt(*rows().viewport(), rows().visualRect(rows().model()->index(line, 0)).center(), modifiers);
  }
  void clickHeader(const QString& column) const {
    const QHeaderView& header = *rows().horizontalHeader();
    // Far enough apart for two clicks not to be a double click.
    clicks_ = (clicks_ + 1) % 2;
    clickAt(*header.viewport(), {header.sectionViewportPosition(sectionOf(column)) + 15 + 15 * clicks_, 10});
  }

  /// A voxel's middle is at its whole number.
  QPoint pointOfVoxel(double y, double x) const {
    const Viewport viewport = window().sliceView().viewport();
    return {static_cast<int>((x + 0.5 - viewport.left) * viewport.zoom),
            static_cast<int>((y + 0.5 - viewport.top) * viewport.zoomDown())};
  }
  void clickVoxel(Index y, Index x, Qt::KeyboardModifiers modifiers = {}) const {
    settle();
    clickAt(window().sliceView(), pointOfVoxel(y, x), modifiers);
  }
  ::testing::AssertionResult paints(double y, double x, const QColor& colour) const {
    settle();
    QColor found;
    if (eventually([&] { return (found = canvas().pixelColor(pointOfVoxel(y, x))) == colour; }))
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << found.name().toStdString() << " is not " << colour.name().toStdString();
  }
  static QColor colourOfLabel(Index label) { return ui::theme::colourOf(labelColour(label)); }

  std::vector<std::string> ops() const {
    std::vector<std::string> names;
    for (const Step& step : recipe().steps) names.push_back(step.op);
    return names;
  }

  mutable int clicks_ = 0;
};

TEST_F(Objects, TheTableShowsByItselfAndFitsASmallScreen) {
  begin({"threshold value=100", "label"});
  EXPECT_FALSE(isShown("table"));
  window().findChild<QAction*>("measure")->trigger();
  EXPECT_THAT(cells("voxels"), ElementsAre(48, 144, 38, 20));
  EXPECT_THAT(cells("mean_c0"), ElementsAre(120, 160, 200, 240));
  EXPECT_EQ(window().size(), QSize(1366, 740));
  EXPECT_GT(window().sliceView().width(), 560);

  press(Qt::Key_Right);
  EXPECT_THAT(cells("label"), ElementsAre(1, 2, 3));
  click("close-table");
  EXPECT_FALSE(isShown("table"));
  press(Qt::Key_T, Qt::ControlModifier);
  EXPECT_EQ(textOf("table/tally"), "3 objects");
}

TEST_F(Objects, AThresholdIsDraggedOnTheHistogramAndAllThatFollowsIsCounted) {
  begin({"threshold method=otsu", "label", "measure"});
  click("step-0/title");
  settle();
  const auto& levels = find<ui::LevelHistogram>("step-0/levels");
  const auto at = [&](double value) { return QPoint(static_cast<int>(levels.xOf(value)), 30); };
  drag(levels, at(70), at(180));
  EXPECT_NEAR(parseNumber(recipe().steps[0].arguments.at("value")).value_or(0), 180, 1);
  EXPECT_FALSE(recipe().steps[0].arguments.contains("method"));
  EXPECT_THAT(cells("voxels"), ElementsAre(38, 20));
  EXPECT_EQ(textOf("step-0/count"), "1.61% foreground");
  EXPECT_EQ(textOf("step-1/count"), "2 objects · 1.61% foreground");
  EXPECT_EQ(textOf("objects-bar/count"), "2 objects · 1.61% foreground");
  EXPECT_TRUE(paints(4, 14, {160, 160, 160}));

  EXPECT_EQ(window().document().undoStack().count(), 1);
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(formatStep(recipe().steps[0]), "threshold method=otsu");
}

TEST_F(Objects, TheCountFollowsASliderBeforeTheMask) {
  begin({"math op=subtract value=0", "threshold value=100", "label"});
  EXPECT_EQ(textOf("objects-bar/count"), "4 objects · 6.94% foreground");
  click("step-0/title");
  enter("step-0/value/value", "110");
  settle();
  EXPECT_EQ(textOf("objects-bar/count"), "1 object · 0.556% foreground");
}

TEST_F(Objects, OfSeveralChannelsTheSelectedOneIsMarkedAndListed) {
  const StackInfo info{.shape = {.c = 2, .y = 20, .x = 30}};
  std::vector<Volume> volumes(2, Volume(info.shape.volume(0, 0), info.type));
  volumes[0].paste(Volume::constant({0, 0, {0, 1}, {2, 6}, {2, 6}}, info.type, 200));
  volumes[1].paste(Volume::constant({0, 0, {0, 1}, {10, 15}, {20, 25}}, info.type, 200));
  show({std::make_shared<MemorySource>(info, volumes)});
  window().resize(1366, 740);
  setRecipe({"threshold value=100", "measure"});
  EXPECT_THAT(cells("voxels"), ElementsAre(16));
  EXPECT_TRUE(paints(12, 22, {255, 0, 255}));
  press(Qt::Key_Right);
  EXPECT_THAT(cells("voxels"), ElementsAre(25));
  EXPECT_THAT(cells("mean_c1"), ElementsAre(200));
  EXPECT_THAT(textOf("objects-bar/count"), ::testing::StartsWith("Channel 1: 1 object"));
  EXPECT_TRUE(paints(4, 4, {0, 255, 0}));
  click("alone");
  EXPECT_TRUE(paints(12, 22, colourOfLabel(1)));
}

TEST_F(Objects, APictureDoesNotWaitForItsTable) {
  // Only measuring reads the other slices of a file of labels.
  StackInfo info{.shape = {.z = 3, .y = 8, .x = 8}, .type = SampleType::UInt32, .kind = StackKind::Labels};
  const auto source = std::make_shared<HookedSource>(
      info, std::vector{Volume::constant(info.shape.volume(0, 0), info.type, 305)});
  source->before_read = [this](const Box& slice) {
    if (slice.z.begin != 1) gate().wait();
  };
  setRecipe({"measure"});
  show({source});
  const Rgb colour = labelColour(305);
  EXPECT_TRUE(shows({8, 8, [&](Index, Index) {
                       return std::array<double, 3>{1.0 * colour.red, 1.0 * colour.green, 1.0 * colour.blue};
                     }}));
  EXPECT_EQ(rows().model()->rowCount(), 0);
  gate().open();
  EXPECT_THAT(cells("label"), ElementsAre(305));
}

TEST_F(Objects, AFileThatIsNamedAsLabelsGetsTheirColours) {
  Volume volume(boxOf({1, 2, 2}), SampleType::UInt32);
  volume.set(0, 0, 0, 1 << 24);
  volume.set(0, 0, 1, (1 << 24) + 1);
  viewer().setDataset(
      std::make_shared<io::Dataset>(io::Dataset{.name = "cells_labels.tif",
                                                .identity = "labels",
                                                .series = {{"", std::make_shared<MemorySource>(volume)}}}));
  settle();
  EXPECT_NE(colourOfLabel(1 << 24), colourOfLabel((1 << 24) + 1));
  EXPECT_TRUE(paints(0, 0, colourOfLabel(1 << 24)));
  EXPECT_TRUE(paints(0, 1, colourOfLabel((1 << 24) + 1)));
  EXPECT_TRUE(paints(1, 1, Qt::black));
  for (const char* op : {"rotate", "resample"}) {
    window().document().addStep(op);
    settle();
    EXPECT_EQ(recipe().steps.back().arguments.at("nearest"), "true") << op;
  }
}

TEST_F(Objects, RowsAreSortedFilteredCopiedAndExported) {
  begin();
  clickHeader("volume");
  EXPECT_THAT(cells("label"), ElementsAre(4, 3, 1, 2));
  clickHeader("volume");
  EXPECT_THAT(cells("label"), ElementsAre(2, 1, 3, 4));
  enter("table/filter", "volum > 3");
  EXPECT_THAT(textOf("table/refusal"), HasSubstr("Did you mean 'volume'?"));
  enter("table/filter", "voxels < 100, mean_c0 >= 200");
  EXPECT_THAT(cells("label"), ElementsAre(3, 4));
  EXPECT_EQ(textOf("table/tally"), "2 of 4 objects");
  EXPECT_TRUE(paints(4, 14, {160, 160, 160}));

  click("table/copy");
  const QStringList copied = QGuiApplication::clipboard()->text().trimmed().split('\n');
  ASSERT_EQ(copied.size(), 3);
  EXPECT_TRUE(copied[0].startsWith("t\tc\tlabel\tvoxels\t"));
  EXPECT_TRUE(copied[2].startsWith("0\t0\t4\t20\t"));

  click("table/export");
  chooseFile(folder() / "objects");
  settle();
  QFile file(folder() / "objects.csv");
  ASSERT_TRUE(file.open(QFile::ReadOnly));
  std::vector<std::string> starts;
  for (const QString& line : QString(file.readAll()).trimmed().split('\n'))
    starts.push_back(line.section(',', 0, 3).toStdString());
  EXPECT_THAT(starts, ElementsAre("t,c,label,voxels", "0,0,3,38", "0,0,4,20", "1,0,3,38"));
}

TEST_F(Objects, EscapeStopsPlayingBeforeItClearsTheSelection) {
  begin();
  clickVoxel(4, 14);
  settle();
  press(Qt::Key_Backslash);
  ASSERT_TRUE(viewer().inMotion());
  press(Qt::Key_Escape);
  settle();
  EXPECT_FALSE(viewer().inMotion());
  EXPECT_THAT(selected(), ElementsAre(2));
  press(Qt::Key_Escape);
  EXPECT_THAT(selected(), IsEmpty());
}

TEST_F(Objects, ARowLeadsToItsObjectAndAnObjectToItsRow) {
  begin();
  click("alone");
  clickVoxel(4, 14);
  EXPECT_THAT(selected(), ElementsAre(2));
  EXPECT_TRUE(paints(4, 9.6, Qt::white));
  EXPECT_TRUE(paints(4, 14, colourOfLabel(2)));
  clickVoxel(4, 4, Qt::ControlModifier);
  EXPECT_THAT(selected(), ElementsAre(1, 2));
  clickVoxel(12, 7);
  EXPECT_THAT(selected(), IsEmpty());
  EXPECT_TRUE(paints(4, 9.6, colourOfLabel(2)));

  viewer().editView([](ui::ViewState& view) { view.camera = {false, 48, 3, 3}; });
  click("step-0/title");
  settle();
  clickRow(3);
  EXPECT_EQ(textOf("Z-count"), "6 of 6");
  EXPECT_TRUE(window().sliceView().rect().contains(pointOfVoxel(13.5, 24)));
  EXPECT_TRUE(paints(13, 21.55, Qt::white));
  press(Qt::Key_Up, Qt::ShiftModifier);
  EXPECT_THAT(selected(), ElementsAre(3, 4));
  EXPECT_EQ(textOf("Z-count"), "4 of 6");
}

TEST_F(Objects, AFilterBecomesAStepBeforeMeasure) {
  begin();
  enter("table/filter", "mean_c0 > 130, voxels > 30");
  click("table/filter-step");
  EXPECT_THAT(ops(), ElementsAre("threshold", "label", "filter-objects", "measure"));
  EXPECT_EQ(recipe().steps[2].arguments.at("where"), "mean_c0>130,voxels>30");
  EXPECT_THAT(cells("voxels"), ElementsAre(144, 38));
  EXPECT_EQ(textOf("table/filter"), "");
  EXPECT_TRUE(paints(4, 4, {120, 120, 120}));
  command("Undo Filter Objects");
  EXPECT_THAT(cells("voxels"), ElementsAre(48, 144, 38, 20));
}

TEST_F(Objects, MergingAndDeletingShareOneStepAndAreUndoneOneByOne) {
  begin();
  clickVoxel(3, 4);
  clickVoxel(5, 16, Qt::ShiftModifier);
  press(Qt::Key_J);
  EXPECT_THAT(cells("voxels"), ElementsAre(192, 38, 20));
  EXPECT_EQ(recipe().steps.at(2).arguments.at("merge"), "3,3,4+3,5,16");

  // The U is not clicked, and its centroid is not in it.
  clickRow(1);
  press(Qt::Key_Delete);
  EXPECT_THAT(cells("label"), ElementsAre(1, 4));
  EXPECT_THAT(ops(), ElementsAre("threshold", "label", "edit-objects", "measure"));
  const auto [t, c, z, y, x] = parsePositions(recipe().steps[2].arguments.at("delete")).at(0).at(0);
  EXPECT_EQ(objectAt(voxelAt(t), voxelAt(z), voxelAt(y), voxelAt(x)), 3);
  press(Qt::Key_Delete);
  EXPECT_EQ(recipe().steps.size(), 4) << "With nothing selected, the key must not delete the step";

  press(Qt::Key_Right);
  clickVoxel(4, 14);
  click("table/delete");
  EXPECT_THAT(cells("label"), ElementsAre(1, 3));
  for (int change = 0; change < 3; ++change) press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_THAT(ops(), ElementsAre("threshold", "label", "measure"));
  EXPECT_THAT(cells("voxels"), ElementsAre(48, 144, 38));
}

TEST_F(Objects, ACorrectionStaysOnItsObjectWhileGeometryComesAndGoes) {
  begin({"flip axis=y", "threshold value=100", "label", "measure"});
  viewer().moveTo(ui::Axis::Z, 3);
  clickVoxel(15, 14);
  press(Qt::Key_Delete);
  EXPECT_THAT(cells("max_c0"), UnorderedElementsAre(120, 200, 240));
  EXPECT_EQ(formatStep(recipe().steps.at(3)), "edit-objects delete=3,4,14 positions=source stack=stack");

  ui::RecipeDocument& document = window().document();
  for (const char* geometry :
       {"crop x=1: t=0", "rotate angle=90", "reslice plane=yz", "resample scale=2 nearest=true"}) {
    document.changeStep(0, parseStep(geometry), "Change");
    EXPECT_THAT(cells("max_c0"), UnorderedElementsAre(120, 200, 240)) << geometry;
    EXPECT_FALSE(isShown("step-3/notes")) << geometry;
  }
  document.changeStep(0, parseStep("crop x=20:"), "Change");
  EXPECT_THAT(cells("max_c0"), ElementsAre(240));
  EXPECT_THAT(textOf("step-3/notes"), HasSubstr("no longer holds the source's position 3,4,14"));
  document.changeStep(0, parseStep("project"), "Change");
  settle();
  EXPECT_THAT(textOf("step-3/failure"), HasSubstr("now come after project:z0"));
}

TEST_F(Objects, TypedPositionsFollowAChangeThatIsMadeInTheWindow) {
  begin({"flip axis=y", "threshold value=100", "label", "edit-objects delete=3,15,14", "measure"});
  const Recipe typed = recipe();
  EXPECT_THAT(cells("max_c0"), UnorderedElementsAre(120, 200, 240));
  click("step-0/enabled");
  EXPECT_THAT(cells("max_c0"), ElementsAre(120, 200, 240));
  EXPECT_EQ(formatStep(recipe().steps.at(3)), "edit-objects delete=3,4,14 positions=source");
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(recipe(), typed);
}

TEST_F(Objects, ACorrectionThatHitsNothingIsSaidOnItsStepAndOnSaving) {
  begin({"threshold value=130", "label", "edit-objects delete=3,4,4;1,0,5,14,24", "measure"});
  EXPECT_THAT(textOf("step-2/notes"), HasSubstr("no object at the position 3,4,4"));
  click("table/export");
  chooseFile(folder() / "objects");
  settle();
  EXPECT_THAT(textOf("notice"), HasSubstr("no object at the position 1,0,5,14,24"));
}

TEST_F(Objects, TheyKeepTheirGreyImageThroughALaterCrop) {
  begin({"threshold value=100", "label", "crop x=8:", "measure"});
  EXPECT_THAT(cells("mean_c0"), ElementsAre(160, 200, 240));
  EXPECT_TRUE(paints(18, 1, {40, 40, 40}));
}

TEST_F(Objects, OneThatIsClickedInASlabIsTheOneDeleted) {
  begin();
  viewer().editView([](ui::ViewState& view) { view.sight.cut.thickness = views::Cut::kWholeDepth; });
  // It is not in the slice that the slab is around.
  clickVoxel(14, 24);
  press(Qt::Key_Delete);
  EXPECT_THAT(cells("label"), ElementsAre(1, 2, 3));
}

TEST_F(Objects, WithYUpwardAClickFindsTheOneThatIsDrawnThere) {
  begin();
  const QPoint mirrored = pointOfVoxel(19 - 3, 14);
  press(Qt::Key_U);
  settle();
  clickAt(window().sliceView(), mirrored);
  EXPECT_THAT(selected(), ElementsAre(2));
}

TEST_F(Objects, APlotSelectsAndShowsTheSelection) {
  begin();
  auto& plot = find<ui::PlotView>("plot");
  const auto at = [&](double x, double y) { return plot.pointOf(x, y).toPoint(); };
  const auto is_marked = [&](QPoint point) {
    return plot.grab().toImage().pixelColor(point) == ui::theme::kText;
  };
  pick("plot-x", "voxels");
  drag(plot, at(45, 0.5), at(150, 0.5));
  EXPECT_THAT(selected(), ElementsAre(1, 2));
  EXPECT_TRUE(is_marked(at(150, 0.5)));
  clickRow(3);
  EXPECT_FALSE(is_marked(at(150, 0.5)));
  EXPECT_TRUE(is_marked(at(30, 0.25)));

  pick("plot-y", "mean_c0");
  clickAt(plot, at(144, 160));
  EXPECT_THAT(selected(), ElementsAre(2));
  EXPECT_EQ(textOf("Z-count"), "4 of 6");
  drag(plot, at(100, 180), {0, 0});
  EXPECT_THAT(selected(), ElementsAre(3, 4));
  click("keep-range");
  EXPECT_THAT(cells("label"), ElementsAre(3, 4));
  EXPECT_THAT(textOf("table/filter"), ::testing::MatchesRegex("voxels<[0-9.]+, mean_c0>=[0-9.]+"));
}

TEST_F(Objects, ManyPointsAreACloudThatStillSelects) {
  // 3,600 objects of one voxel, whose value is their row's number.
  Volume volume(boxOf({1, 120, 120}), SampleType::UInt8);
  forEachVoxel(volume.box(), [&](Index z, Index y, Index x) { volume.set(z, y, x, y % 2 * (x % 2) * y); });
  window().resize(1366, 740);
  show({std::make_shared<MemorySource>(volume)});
  setRecipe({"threshold value=0", "measure"});
  settle();
  pick("plot-x", "mean_c0");
  pick("plot-y", "centroid_x");
  auto& plot = find<ui::PlotView>("plot");
  const auto red_at = [&](double x, double y) {
    const QImage near = plot.grab({plot.pointOf(x, y).toPoint(), QSize(8, 8)}).toImage();
    int most = 0;
    for (int pixel = 0; pixel < 64; ++pixel)
      most = std::max(most, near.pixelColor(pixel % 8, pixel / 8).red());
    return most;
  };
  drag(plot, plot.pointOf(40, 50).toPoint(), plot.pointOf(80, 0).toPoint() + QPoint(0, 9));
  EXPECT_EQ(textOf("table/tally"), "3,600 objects · 500 selected");
  EXPECT_GT(red_at(61, 21), red_at(101, 21) + 50);
}

TEST_F(Objects, AMeasurementColoursThem) {
  begin();
  click("alone");
  pick("colour-by", "mean_c0");
  for (const auto& [y, x, entry] : {std::array{4, 4, 0}, std::array{4, 14, 85}, std::array{16, 7, 170}})
    EXPECT_TRUE(paints(y, x, ui::theme::colourOf(measurementColours()[entry])));
  clickVoxel(4, 4);
  QGuiApplication::clipboard()->clear();
  command("Copy the Picture");
  ASSERT_TRUE(eventually([] { return !QGuiApplication::clipboard()->image().isNull(); }));
  const QImage figure = QGuiApplication::clipboard()->image();
  EXPECT_EQ(figure.pixelColor(figure.width() * 29 / 60, figure.height() * 9 / 40),
            ui::theme::colourOf(measurementColours()[85]));
  pick("colour-by", "By label");
  EXPECT_TRUE(paints(4, 4, colourOfLabel(1)));
}

TEST_F(Objects, AClickOnOtherObjectsLeavesNoneToBeDeleted) {
  begin();
  clickVoxel(4, 4);
  EXPECT_THAT(selected(), ElementsAre(1));
  window().document().select(0);
  clickVoxel(4, 14);
  EXPECT_THAT(selected(), IsEmpty());
  press(Qt::Key_Delete);
  EXPECT_THAT(ops(), ElementsAre("threshold", "label", "measure"));
}

TEST_F(Objects, OneThatIsClickedInAnotherPlaneIsTheOneDeleted) {
  begin();
  clickVoxel(4, 4);
  viewer().editView([](ui::ViewState& view) { view.sight.cut = {.view = views::View::XZ, .y = 4}; });
  settle();
  // Slice 3 and column 15.
  clickAt(window().sliceView(), window().sliceView().rect().center() + QPoint(5, 5));
  EXPECT_THAT(selected(), ElementsAre(2));
  press(Qt::Key_Delete);
  EXPECT_THAT(cells("label"), ElementsAre(1, 3, 4));

  clickRow(0);
  viewer().editView([](ui::ViewState& view) { view.sight.cut.view = views::View::Volume; });
  settle();
  clickAt(window().sliceView(), window().sliceView().rect().center());
  EXPECT_THAT(selected(), IsEmpty());
}

TEST_F(Objects, WithoutATableDeleteLeavesTheirStep) {
  begin({"threshold value=100", "label"});
  clickVoxel(4, 4);
  press(Qt::Key_Delete);
  EXPECT_THAT(ops(), ElementsAre("threshold", "label"));
}

TEST_F(Objects, TheyKeepTheTablesColoursAndRowsThroughALaterCrop) {
  begin({"threshold value=100", "label", "measure", "crop x=8:"});
  press(Qt::Key_T, Qt::ControlModifier);
  click("alone");
  pick("colour-by", "mean_c0");
  ASSERT_EQ(window().document().selected(), 3);
  EXPECT_TRUE(paints(4, 6, ui::theme::colourOf(measurementColours()[85])));
  clickVoxel(4, 6);
  EXPECT_THAT(selected(), ElementsAre(2));
  press(Qt::Key_Delete);
  EXPECT_THAT(cells("label"), ElementsAre(1, 3, 4));
}

TEST_F(Objects, ThoseOfAProjectionThroughTimeAreNotTheTables) {
  begin({"threshold value=100", "label", "measure", "project axis=t"});
  for (const Index t : {0, 1}) {
    viewer().editView([t](ui::ViewState& view) { view.position.t = t; });
    clickVoxel(4, 4);
    press(Qt::Key_Delete);
    EXPECT_THAT(ops(), ElementsAre("threshold", "label", "measure", "project"));
  }
}

TEST_F(Objects, CroppedLabelsDoNotKeepTheCountOfAll) {
  begin({"threshold value=100", "label", "crop y=:9"});
  EXPECT_THAT(textOf("objects-bar/count"), ::testing::Not(HasSubstr("object")));
  setRecipe({"threshold value=100", "label", "crop y=:9", "measure"});
  settle();
  EXPECT_THAT(textOf("objects-bar/count"), HasSubstr("2 objects"));
}

TEST_F(Objects, SpotsHaveRingsOnTheSlicesNearThem) {
  Volume volume(boxOf({13, 40, 40}), SampleType::Float32);
  forEachVoxel(volume.box(), [&](Index z, Index y, Index x) {
    const auto spot = [&](int k, int j, int i) {
      return 100 * std::exp(-std::pow(std::hypot(z - k, y - j, x - i), 2) / 4);
    };
    volume.set(z, y, x, spot(2, 30, 8) + spot(6, 12, 25));
  });
  window().resize(1366, 740);
  show({std::make_shared<MemorySource>(volume)});
  setRecipe({"find-spots sigma=1.4 threshold=10"});
  EXPECT_THAT(cells("centroid_x"), ElementsAre(8, 25));
  const auto has_ring = [&](double y, double x) {
    const QImage image = canvas();
    for (int step = -2; step <= 2; ++step) {
      if (image.pixelColor(pointOfVoxel(y, x + 3) + QPoint(step, 0)).hsvSaturation() > 100) return true;
    }
    return false;
  };
  EXPECT_TRUE(eventually([&] { return has_ring(12, 25); }));
  EXPECT_FALSE(has_ring(30, 8));
  command("Project All Slices");
  EXPECT_TRUE(eventually([&] { return has_ring(30, 8); }));
  clickVoxel(30, 8);
  EXPECT_THAT(selected(), ElementsAre(1));
  clickVoxel(13, 24);
  EXPECT_THAT(selected(), ElementsAre(2));
  clickRow(0);
  EXPECT_EQ(textOf("Z-count"), "3 of 13");
}

TEST_F(Objects, AStartingRecipeKeepsTheCropBeforeIt) {
  begin({"crop x=8:", "clear area=ellipse:0,0+30,30", "median", "flip"});
  command("Count Nuclei");
  EXPECT_THAT(ops(), ElementsAre("crop", "clear", "segment-nuclei", "measure"));
}

TEST_F(Objects, EveryStartingRecipeRuns) {
  begin({});
  for (const char* start : {"Count Nuclei", "Count Spots", "Remove Background", "Porosity"}) {
    command(start);
    settle();
    EXPECT_TRUE(viewer().frame().picture) << start << ": " << viewer().frame().failure;
    EXPECT_EQ(isShown("table"), std::string_view(start).starts_with("Count")) << start;
  }
  EXPECT_EQ(textOf("objects-bar/count"), "93.1% foreground");
}

TEST(PlotAxis, IsLogarithmicForOneLargeValueAmongAFewAndLinearForAnEvenSpread) {
  const auto share = [](const std::vector<double>& values, double low, double middle, double high) {
    const ui::PlotAxis axis(values, {0, 1, 2, 3, 4, 5});
    return (axis.fractionOf(middle) - axis.fractionOf(low)) / (axis.fractionOf(high) - axis.fractionOf(low));
  };
  EXPECT_NEAR(share({4, 9, 20, 65, 400, 40000}, 4, 400, 40000), 0.5, 1e-9);
  EXPECT_NEAR(share({1, 201, 401, 601, 801, 1001}, 1, 501, 1001), 0.5, 1e-9);
}

}  // namespace
}  // namespace lamina::testing
