#include <QtTest/qtestkeyboard.h>

#include <QAbstractSlider>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>
#include <QUndoStack>

#include "core/text.h"
#include "ops/operation.h"
#include "tests/ui/window_test.h"
#include "ui/forms/argument_rules.h"
#include "ui/text.h"

namespace lamina::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A stack on show with limits that no step moves, so each value is that grey.
class Steps : public WindowTest {
 protected:
  void begin(const std::vector<std::string>& steps, const Shape& shape = {.z = 5, .y = 12, .x = 14}) {
    source_ = byteStack(shape, {.spacing = {2, 0.5, 0.5}, .unit = Unit::Micrometre});
    show({source_});
    settle();
    for (Index c = shape.c - 1; c >= 0; --c) {
      viewer().moveTo(ui::Axis::Channel, c);
      enter("low-limit", "0");
    }
    setRecipe(steps);
    settle();
  }

  /// The middle slice, with `change` applied to each value.
  Look changed(const std::function<double(double)>& change) const {
    const Shape& shape = source_->info().shape;
    return greyLook(shape, {0, 255}, [this, change, z = shape.z / 2](Index y, Index x) {
      return change(source_->volume().at(z, y, x));
    });
  }

  std::vector<std::string> stepTexts() const {
    std::vector<std::string> texts;
    for (const Step& step : recipe().steps) texts.push_back(formatStep(step));
    return texts;
  }
  std::string argument(const std::string& name) const { return recipe().steps.at(0).arguments.at(name); }

  std::shared_ptr<HookedSource> source_;
};

TEST_F(Steps, ThePaletteAddsAStepByItsNameInFijiOrMisspelt) {
  begin({});
  press(Qt::Key_L);
  QTest::keyClicks(find("palette").findChild<QLineEdit*>(), "z project");
  press(Qt::Key_Return);
  ASSERT_TRUE(eventually([this] { return recipe().steps.size() == 1; }));
  EXPECT_TRUE(shows(greyLook(source_->info().shape, {0, 255}, [this](Index y, Index x) {
    double most = 0;
    for (Index z = 0; z < 5; ++z) most = std::max(most, source_->volume().at(z, y, x));
    return most;
  })));
  EXPECT_FALSE(isShown("Z-slider"));

  press(Qt::Key_K, Qt::ControlModifier);
  QTest::keyClicks(find("palette").findChild<QLineEdit*>(), "guassian");
  press(Qt::Key_Return);
  ASSERT_TRUE(eventually([this] { return recipe().steps.size() == 2; }));
  EXPECT_EQ(recipe().steps[1].op, "gaussian");
}

TEST_F(Steps, ThePaletteFindsEveryOperationByEachOfItsNames) {
  press(Qt::Key_K, Qt::ControlModifier);
  auto& query = *find("palette").findChild<QLineEdit*>();
  const auto& hits = *find("palette").findChild<QListWidget*>();
  for (const Operation& operation : operations()) {
    query.setText(ui::qString(operation.title));
    EXPECT_EQ(hits.currentItem()->text().toStdString(), operation.title);
    for (const std::string& name : operation.other_names) {
      query.setText(ui::qString(name));
      EXPECT_EQ(hits.findItems(ui::qString(operation.title), Qt::MatchExactly).size(), 1) << name;
    }
  }
}

TEST_F(Steps, AFijiNameSetsWhatItStandsFor) {
  begin({});
  const auto add = [this](const std::string& name, const std::string& title) {
    setRecipe({});
    settle();
    press(Qt::Key_K, Qt::ControlModifier);
    find("palette").findChild<QLineEdit*>()->setText(ui::qString(name));
    auto& hits = *find("palette").findChild<QListWidget*>();
    hits.setCurrentItem(hits.findItems(ui::qString(title), Qt::MatchExactly).at(0));
    press(Qt::Key_Return);
    return eventually([this] { return recipe().steps.size() == 1; });
  };
  for (const Operation& operation : operations()) {
    for (const auto& [name, arguments] : operation.presets) {
      ASSERT_THAT(operation.other_names, ::testing::Contains(name));
      ASSERT_TRUE(add(name, operation.title)) << name;
      EXPECT_NO_THROW(checkRecipe(recipe())) << name;
      for (const auto& [key, text] : arguments) {
        ASSERT_EQ(recipe().steps[0].arguments.contains(key), !text.empty()) << name;
        EXPECT_TRUE(text.empty() || text == kStartingValue || argument(key) == text) << name;
      }
    }
  }
  ASSERT_TRUE(add("Average Intensity", "Project"));
  EXPECT_EQ(argument("method"), "mean");
  window().findChild<QAction*>("project")->trigger();
  EXPECT_FALSE(recipe().steps.at(1).arguments.contains("method"));
}

TEST_F(Steps, AProjectionIsComparedWithASliceWhateverTheViewWas) {
  begin({});
  command("Translucent");
  EXPECT_EQ(viewer().view().sight.cut.view, views::View::Volume);
  EXPECT_EQ(viewer().view().sight.look.mode, RayMode::Translucent);
  setRecipe({"project"});
  settle();
  press(Qt::Key_B, Qt::ShiftModifier);
  settle();
  EXPECT_THAT(viewer().frame().before,
              ::testing::Optional(::testing::Field(&preview::Picture::sightings, ::testing::IsEmpty())));
}

TEST_F(Steps, ASliderChangesThePictureAndOneDragIsOneUndo) {
  begin({"math op=subtract value=10"});
  const auto& slider = find<QAbstractSlider>("step-0/value/value");
  drag(slider, {slider.width() / 4, 10}, {slider.width() / 2, 10});
  const double value = parseNumber(argument("value")).value_or(0);
  EXPECT_NEAR(value, 128, 4);
  EXPECT_TRUE(shows(changed([value](double v) { return v - value; })));
  drag(slider, {slider.width() / 2, 10}, {slider.width() * 3 / 4, 10});
  EXPECT_EQ(window().document().undoStack().count(), 2);

  press(Qt::Key_Z, Qt::ControlModifier);
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(shows(changed([](double v) { return v - 10; })));
  press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_TRUE(shows(changed([value](double v) { return v - value; })));
}

TEST_F(Steps, AClickShowsTheStackAfterThatStepAndEachHasItsTime) {
  begin({"math op=min value=100", "math op=multiply value=2"});
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v, 100.0) * 2; })));
  for (const char* time : {"step-0/time", "step-1/time"}) EXPECT_THAT(textOf(time), ::testing::EndsWith("s"));
  click("step-0/title");
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v, 100.0); })));
  click("source/title");
  EXPECT_TRUE(shows(changed([](double v) { return v; })));
}

TEST_F(Steps, OneThatComputesNothingHasItsTimeToo) {
  begin({"flip axis=z"});
  EXPECT_EQ(textOf("step-0/time"), "< 0.1 ms");
}

TEST_F(Steps, TheLastOneFollowsWhileTheFirstIsChanged) {
  begin({"math op=subtract value=10", "math op=min value=100", "math op=multiply value=2"});
  click("step-0/fold");
  const auto& slider = find<QAbstractSlider>("step-0/value/value");
  drag(slider, {slider.width() / 4, 10}, {slider.width() / 2, 10});
  const double value = parseNumber(argument("value")).value_or(0);
  EXPECT_NEAR(value, 128, 4);
  EXPECT_TRUE(shows(changed([value](double v) { return std::min(v - value, 100.0) * 2; })));
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v - 10, 100.0) * 2; })));
  click("step-0/fold");
  EXPECT_FALSE(isShown("step-0/form"));
}

TEST_F(Steps, ASizeHasOnlyTheControlsThatMeanSomethingForIt) {
  begin({"subtract-background radius=0,5,5"});
  EXPECT_FALSE(isShown("step-0/depth-switch"));
  EXPECT_EQ(textOf("step-0/subtitle"), "radius 5 px");
  setRecipe({"bin factor=2"});
  EXPECT_TRUE(eventually([this] { return isShown("step-0/depth-switch"); }));
  EXPECT_FALSE(isShown("step-0/factor/unit"));
  setRecipe({"bin factor=1um"});
  EXPECT_TRUE(eventually([this] { return isShown("step-0/factor/unit"); }));
}

TEST_F(Steps, CanBeDraggedSwitchedOffDuplicatedAndDeletedAndAllOfItUndone) {
  begin({"math op=min value=100", "math op=add value=60"});
  const Recipe first = recipe();
  const QWidget& title = find("step-1/title");
  drag(title, {20, 10}, title.mapFromGlobal(find("step-0").mapToGlobal(QPoint(50, 2))));
  EXPECT_THAT(stepTexts(), ElementsAre("math op=add value=60", "math op=min value=100"));
  click("step-1/title");
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v + 60, 100.0); })));

  click("step-1/enabled");
  EXPECT_TRUE(shows(changed([](double v) { return v + 60; })));
  EXPECT_EQ(textOf("step-1/time"), "Off");
  click("step-0/title");
  press(Qt::Key_D, Qt::ControlModifier);
  EXPECT_TRUE(shows(changed([](double v) { return v + 120; })));
  press(Qt::Key_Delete);
  EXPECT_EQ(recipe().steps.size(), 2);

  for (int change = 0; change < 4; ++change) press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(recipe(), first);
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v, 100.0) + 60; })));
}

TEST_F(Steps, CanBeLimitedToAChannel) {
  begin({"math op=invert"}, {.c = 2, .y = 12, .x = 14});
  click("step-0/channel-chips/0");
  EXPECT_THAT(recipe().steps[0].channels, ElementsAre(1));
  EXPECT_TRUE(shows({12, 14, [this](Index y, Index x) {
                       const double magenta = 255 - source_->volume(0, 1).at(0, y, x);
                       return std::array{magenta, source_->volume(0, 0).at(0, y, x), magenta};
                     }}));
  click("step-0/channel-chips/1");
  EXPECT_THAT(textOf("step-0/channel-chips/refusal"), HasSubstr("needs a channel"));
}

TEST_F(Steps, OfferChannelsByTheNamesThatTheUserGave) {
  begin({"crop c=1:", "median"}, {.c = 3, .y = 12, .x = 14});
  viewer().editView([](ui::ViewState& view) { view.styles[2].name = "DAPI"; });
  settle();
  EXPECT_EQ(textOf("step-1/channel-chips/1"), "1 DAPI");
}

TEST_F(Steps, EachChannelOfAnIntegerStackIsDeconvolvedWithItsOwnOpticsWhichBeginAsAGuess) {
  window().resize(900, 980);
  show({byteStack({.c = 2, .z = 3, .y = 12, .x = 14}, {.spacing = {1, 0.2, 0.2}, .unit = Unit::Micrometre})});
  settle();
  window().document().addStep("deconvolve");
  settle();
  enter("step-0/wavelength/value", "460");
  settle();
  EXPECT_THAT(textOf("step-0/notes"),
              ::testing::StartsWith("Numerical aperture, Refractive index: as guessed"));
  enter("step-0/na/value", "0.8");
  enter("step-0/index/value", "1");
  settle();
  EXPECT_FALSE(isShown("step-0/notes"));

  click("step-0/channel-chips/1");
  settle();
  ASSERT_EQ(recipe().steps.size(), 1);
  EXPECT_THAT(recipe().steps[0].channels, ElementsAre(0));
  EXPECT_THAT(textOf("step-0/subtitle"), ::testing::StartsWith("channel 0"));
  EXPECT_THAT(textOf("step-0/notes"), HasSubstr("The other channels were converted from uint8 to float32"));
  EXPECT_EQ(viewer().frame().failure, "");
}

TEST_F(Steps, AFieldHoldsAllOfALongValue) {
  const std::string positions = join(std::vector<std::string>(6000, "0,1,2"), ";");
  begin({"edit-objects delete=" + positions});
  EXPECT_EQ(textOf("step-0/delete/value"), positions);
}

TEST_F(Steps, SizesGoInPixelsOrUnitsAndIn3DOrSliceBySlice) {
  begin({"median radius=1"});
  click("step-0/depth-switch/second");
  EXPECT_EQ(argument("radius"), "0,1,1");
  const Look median = greyLook(source_->info().shape, {0, 255}, [this](Index y, Index x) {
    std::vector<double> values;
    forEachVoxel({0, 0, {2, 3}, {y - 1, y + 2}, {x - 1, x + 2}},
                 [&](Index k, Index j, Index i) { values.push_back(source_->volume().nearest(k, j, i)); });
    std::ranges::sort(values);
    return values[4];
  });
  EXPECT_TRUE(shows(median));
  pick("step-0/radius/unit", "µm");
  EXPECT_EQ(argument("radius"), "0,0.5,0.5um");
  EXPECT_TRUE(shows(median));

  enter("step-0/radius/value", "2um");
  click("step-0/depth-switch/first");
  EXPECT_EQ(argument("radius"), "2um");
  pick("step-0/radius/unit", "px");
  EXPECT_EQ(argument("radius"), "1,4,4");
}

TEST_F(Steps, AWrongValueIsRefusedInItsFieldAndChangesNothing) {
  begin({"gaussian sigma=1"});
  for (const char* wrong : {"-3", "wide", "1,2"}) {
    enter("step-0/sigma/value", wrong);
    EXPECT_NE(textOf("step-0/sigma/refusal"), "") << wrong;
    EXPECT_EQ(argument("sigma"), "1");
  }
  enter("step-0/sigma/value", "1.5");
  EXPECT_FALSE(isShown("step-0/sigma/refusal"));
  EXPECT_EQ(argument("sigma"), "1.5");
}

TEST_F(Steps, AFailureIsShownOnItsOwnRowAndNothingIsPassedThrough) {
  begin({"math op=add value=1", "math op=add with=file:no-such-file.tif", "math op=add value=2"});
  EXPECT_THAT(textOf("step-1/failure"), HasSubstr("no-such-file.tif"));
  EXPECT_FALSE(isShown("step-0/failure") || isShown("step-2/failure"));
  EXPECT_FALSE(viewer().frame().picture);
  click("step-1/enabled");
  EXPECT_TRUE(shows(changed([](double v) { return v + 3; })));
}

TEST_F(Steps, AnEarlierResultIsNamedWhenItIsChosenAsASecondImage) {
  begin({"math op=min value=50", "math op=multiply value=2", "math op=add value=0"});
  click("step-2/instead-of-value/second");
  pick("step-2/with/value", "1");
  EXPECT_NE(recipe().steps[0].name, "");
  EXPECT_TRUE(shows(changed([](double v) { return std::min(v, 50.0) * 3; })));
}

TEST_F(Steps, TheViewStaysAtItsDepthWhenAStepChangesTheSlices) {
  begin({}, {.z = 12, .y = 12, .x = 14});
  viewer().moveTo(ui::Axis::Z, 9);
  for (const auto& [step, z] : {std::pair{"bin factor=4,1,1", 2},
                                {"resample scale=2,1,1", 19},
                                {"crop z=:10", 9},
                                {"crop z=4:", 5},
                                {"crop z=:3", 2},
                                {"flip axis=z", 2},
                                {"reslice", 6},
                                {"project", 0},
                                {"median", 9}}) {
    setRecipe({step});
    settle();
    EXPECT_EQ(viewer().frame().picture.value().position.z, z) << step;
  }
}

TEST_F(Steps, ACropCanBeDragged) {
  begin({"crop"});
  const QWidget& slider = find("step-0/x/range");
  drag(slider, {8, 8}, {slider.width() / 2, 8});
  EXPECT_EQ(argument("x"), "7:");
  EXPECT_TRUE(shows(greyLook({.y = 12, .x = 7}, {0, 255},
                             [this](Index y, Index x) { return source_->volume().at(2, y, x + 7); })));
  EXPECT_EQ(window().document().undoStack().count(), 1);
}

TEST_F(Steps, AWordCanStandInForASize) {
  begin({"resample spacing=1um"});
  click("step-0/spacing/isotropic");
  settle();
  EXPECT_EQ(viewer().info().shape, (Shape{.z = 20, .y = 12, .x = 14}));
}

TEST_F(Steps, ATableCanBeSeenAndSaved) {
  const Shape shape{.z = 3, .y = 48, .x = 48};
  Volume volume(shape.volume(0, 0), SampleType::Float32);
  forEachVoxel(volume.box(), [&](Index z, Index y, Index x) {
    volume.set(z, y, x, std::exp(-std::pow(std::hypot(y - 20 - 3 * z, x - 24 + 2 * z) / 3, 2)));
  });
  show({std::make_shared<MemorySource>(volume)});
  setRecipe({"align axis=z", "gaussian sigma=1"});
  click("step-0/show-table");
  const QAbstractItemModel& model = *find<QTableView>("table/rows").model();
  settle();
  ASSERT_EQ(model.rowCount(), 3);
  const int last = model.columnCount() - 1;
  EXPECT_EQ(model.headerData(last, Qt::Horizontal), "shift_x");
  EXPECT_NEAR(model.index(2, last).data().toDouble(), 4, 0.1);

  const auto& rows = find<QTableView>("table/rows");
  clickAt(*rows.viewport(), rows.visualRect(model.index(2, 0)).center());
  EXPECT_EQ(textOf("Z-count"), "3 of 3");

  click("table/export");
  chooseFile(folder() / "drift");
  settle();
  QFile file(folder() / "drift.csv");
  ASSERT_TRUE(file.open(QFile::ReadOnly));
  const QStringList lines = QString(file.readAll()).trimmed().split('\n');
  ASSERT_EQ(lines.size(), 4);
  EXPECT_TRUE(lines[0].endsWith("shift_y,shift_x"));
  EXPECT_NEAR(lines[3].section(',', -2, -2).toDouble(), -6, 0.1);
}

TEST_F(Steps, EveryOperationHasAFormThatFitsAndRunsAsItIsAdded) {
  begin({}, {.t = 2, .c = 2, .z = 6, .y = 40, .x = 48});
  for (const Operation& operation : operations()) {
    SCOPED_TRACE(operation.name);
    setRecipe({});
    settle();
    window().findChild<QAction*>(ui::qString(operation.name))->trigger();
    settle();
    const QWidget& card = find("step-0");
    bool needs_file = false;
    for (const Parameter& parameter : operation.parameters) {
      const bool in_use = ui::isInUse(operation, parameter, recipe().steps.at(0).arguments);
      const auto* field = card.findChild<QWidget*>("arguments")
                              ->findChild<QWidget*>(ui::qString(parameter.name), Qt::FindDirectChildrenOnly);
      EXPECT_EQ(field->isVisible(), in_use) << parameter.name;
      needs_file = needs_file || (in_use && parameter.required && parameter.type == ParameterType::File);
    }
    for (const QWidget* part : card.findChildren<QWidget*>()) {
      if (!part->isVisible()) continue;
      EXPECT_TRUE(card.rect().contains(QRect(part->mapTo(&card, QPoint()), part->size())) ||
                  part->size().isEmpty())
          << part->objectName().toStdString();
    }
    EXPECT_EQ(viewer().frame().picture.has_value(), !needs_file) << viewer().frame().failure;
    EXPECT_EQ(isShown("step-0/failure"), needs_file);
  }
}

}  // namespace
}  // namespace lamina::testing
