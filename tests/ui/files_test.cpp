#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/text.h"
#include "io/atomic_file.h"
#include "io/save.h"
#include "pipeline/recipe_file.h"
#include "tests/ui/shell.h"
#include "tests/ui/window_test.h"
#include "ui/text.h"

namespace lamina::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using Path = std::filesystem::path;

Volume volumeInFile(const Path& path) {
  const auto source = io::open({path}).series.at(0).source;
  Volume volume(source->info().shape.volume(0, 0), source->info().type);
  for (Index z = 0; z < volume.box().z.end; ++z) source->read(volume.box().slice(z), volume.plane(z));
  return volume;
}

Volume inverseOf(Volume volume) {
  forEachVoxel(volume.box(),
               [&](Index z, Index y, Index x) { volume.set(z, y, x, 255 - volume.at(z, y, x)); });
  return volume;
}

class Files : public WindowTest {
 protected:
  void open(const std::string& name) const {
    drop({folder() / name});
    settle();
  }

  void saveAs(const std::string& name) const {
    press(Qt::Key_S, Qt::ControlModifier);
    chooseFile(folder() / name);
  }

  void answer(const QString& dialog, QDialogButtonBox::StandardButton button) const {
    find(dialog).findChild<QDialogButtonBox*>()->button(button)->click();
  }
};

TEST_F(Files, OpenFromTheDialogADropTheRecentListAndAsTheNext) {
  const Volume second = makeFile("cells 2.tif", {.z = 3, .y = 10, .x = 12});
  const Volume tenth = makeFile("cells 10.tif", {.y = 14, .x = 9});
  const Volume third = makeFile("cells 3.tif", {.y = 7, .x = 7});
  press(Qt::Key_O, Qt::ControlModifier);
  chooseFile(folder() / "cells 2.tif");
  EXPECT_TRUE(shows(greyLook(second, 1)));
  EXPECT_EQ(textOf("stack-facts"), "12 × 10 × 3 · uint8 · 0.5 × 0.5 × 2 µm");
  EXPECT_THAT(window().windowTitle().toStdString(), StartsWith("cells 2.tif"));

  drop({folder() / "cells 10.tif"});
  EXPECT_TRUE(shows(greyLook(tenth, 0)));

  openWindow();
  auto& recent = *window().findChild<QMenu*>("recent");
  emit recent.aboutToShow();
  recent.actions().at(1)->trigger();
  EXPECT_TRUE(shows(greyLook(second, 1)));
  press(Qt::Key_O, Qt::ShiftModifier);
  EXPECT_TRUE(shows(greyLook(third, 0)));
}

TEST_F(Files, TheNextOneKeepsTheNamesOfAsManyChannels) {
  for (const auto& [name, channels] : {std::pair{"a.tif", 2}, {"b.tif", 2}, {"c.tif", 3}}) {
    const auto stack = byteStack({.c = channels, .y = 4, .x = 5});
    io::save(folder() / name, stack->info(),
             [&](Index t, Index c, const PlaneVisitor& visit) { visit(0, stack->volume(t, c).plane(0)); });
  }
  open("a.tif");
  viewer().editView([](ui::ViewState& view) { view.styles[1].name = "DAPI"; });
  for (const auto& [file, name] : {std::pair{"b.tif", "DAPI"}, {"c.tif", "Channel 1"}}) {
    press(Qt::Key_O, Qt::ShiftModifier);
    settle();
    EXPECT_EQ(viewer().dataset()->name, file);
    EXPECT_EQ(viewer().view().styleOf(viewer().info(), 1).name, name);
  }
}

TEST_F(Files, OneThatCannotBeOpenedIsNamedAndTheStackOnShowStays) {
  const Volume volume = makeFile("good.tif", {.y = 10, .x = 12});
  open("good.tif");
  io::writeTextFile(folder() / "empty.tif", "", false);
  io::writeTextFile(folder() / "words.tif", "No image is in here.", false);
  for (const std::string name : {"missing.tif", "empty.tif", "words.tif"}) {
    open(name);
    EXPECT_THAT(textOf("notice"), HasSubstr(name));
    EXPECT_TRUE(shows(greyLook(volume, 0)));
  }
}

TEST_F(Files, ATruncatedOneOpensInPartWithAWarning) {
  const Volume volume = makeFile("cut.tif", {.z = 10, .y = 40, .x = 50});
  std::filesystem::resize_file(folder() / "cut.tif", 40 * 50 * 13 / 2);
  open("cut.tif");
  EXPECT_THAT(textOf("notice"), HasSubstr("cut.tif"));
  const Index slices = viewer().info().shape.z;
  EXPECT_LT(slices, 7);
  EXPECT_TRUE(shows(greyLook(volume, slices / 2)));
}

TEST_F(Files, ASavedResultHasTheVoxelsTheCalibrationAndTheRecipe) {
  const Volume volume = makeFile("in.tif", {.z = 4, .y = 10, .x = 12});
  open("in.tif");
  setRecipe({"math op=invert"});
  settle();
  saveAs("out");
  settle();
  EXPECT_TRUE(sameVoxels(volumeInFile(folder() / "out.tif"), inverseOf(volume)));
  EXPECT_EQ(io::open({folder() / "out.tif"}).series[0].source->info().calibration,
            viewer().info().calibration);

  setRecipe({});
  command("Load Recipe");
  chooseFile(folder() / "out.tif");
  settle();
  ASSERT_EQ(recipe().steps.size(), 1);
  EXPECT_EQ(recipe().steps[0].arguments.at("op"), "invert");
}

TEST_F(Files, ReplacingTakesAYesAndIsSafeForTheOpenFile) {
  const Volume volume = makeFile("in.tif", {.z = 5, .y = 10, .x = 12});
  open("in.tif");
  setRecipe({"math op=invert"});
  settle();
  for (const bool replace : {false, true, true}) {
    saveAs("in.tif");
    QMessageBox* question = nullptr;
    ASSERT_TRUE(eventually([&] {
      return (question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) != nullptr;
    }));
    for (QAbstractButton* button : question->buttons()) {
      if ((question->buttonRole(button) == QMessageBox::DestructiveRole) == replace) button->click();
    }
    settle();
    EXPECT_FALSE(isShown("notice"));
    EXPECT_TRUE(sameVoxels(volumeInFile(folder() / "in.tif"), replace ? inverseOf(volume) : volume));
  }
}

TEST_F(Files, CompressionIsAChoiceWhenSaving) {
  const Volume volume = Volume::constant(boxOf({3, 100, 100}), SampleType::UInt16, 7);
  show({std::make_shared<MemorySource>(volume)});
  settle();
  saveAs("plain.tif");
  settle();
  press(Qt::Key_S, Qt::ControlModifier);
  find<QAbstractButton>("compress").click();
  chooseFile(folder() / "small.tif");
  settle();
  EXPECT_LT(file_size(folder() / "small.tif") * 5, file_size(folder() / "plain.tif"));
  EXPECT_TRUE(sameVoxels(volumeInFile(folder() / "small.tif"), volume));
}

TEST_F(Files, ASaveThatIsCancelledOrFailsLeavesNoFile) {
  const auto source = byteStack({.z = 9, .y = 8, .x = 8});
  source->before_read = [this](const Box& slice) {
    if (slice.z.begin != 4) gate().wait();
  };
  show({source});
  viewer().cancelLoading();
  settle();
  saveAs("out.tif");
  find("task-progress").findChild<QPushButton*>()->click();
  gate().open();
  settle();
  saveAs("out.doc");
  EXPECT_THAT(textOf("notice"), HasSubstr("out.doc"));
  for (const auto& entry : std::filesystem::directory_iterator(folder().path()))
    EXPECT_EQ(entry.path().filename(), "settings");
}

TEST_F(Files, ARecipeIsSavedLoadedRefusedAndKeptForTheNextWindow) {
  setRecipe({"median radius=0,2,2 shape=ball as=smooth", "threshold value=12 below=true"});
  const std::string json = recipeToJson(recipe());
  command("Save Recipe");
  chooseFile(folder() / "mine");
  settle();
  setRecipe({});
  open("mine.json");
  EXPECT_EQ(recipeToJson(recipe()), json);

  io::writeTextFile(folder() / "bad.json", R"({"lamina_recipe": 1, "steps": [{"op": "gausian"}]})", false);
  open("bad.json");
  EXPECT_THAT(textOf("notice"), HasSubstr("gaussian"));
  EXPECT_EQ(recipeToJson(recipe()), json);

  window().close();
  openWindow();
  command("Restore Last Recipe");
  EXPECT_EQ(recipeToJson(recipe()), json);
}

TEST_F(Files, TheCopiedCommandGivesWhatTheWindowSaves) {
  makeFile("it's here.tif", {.z = 4, .y = 10, .x = 12});
  window().opener().open({{folder() / "it's here.tif"}, {.spacing = parseSize("1um")}});
  setRecipe(
      {"gaussian sigma=1um", "math op=add value=9 enabled=false", "math op=abs-difference with=source"});
  settle();
  saveAs("window.tif");
  settle();
  command("Copy Recipe as Command");
  const Outcome outcome = shell(folder().path(), QApplication::clipboard()->text() + " --device cpu");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_TRUE(
      sameVoxels(volumeInFile(folder() / "it's here_processed.tif"), volumeInFile(folder() / "window.tif")));
}

TEST_F(Files, AxesAndVoxelSizeCanBeCorrected) {
  const Volume volume = makeFile("pages.tif", {.z = 6, .y = 10, .x = 12});
  open("pages.tif");
  press(Qt::Key_P, Qt::ShiftModifier);
  typeInto("properties/slices", "4");
  answer("properties", QDialogButtonBox::Ok);
  EXPECT_THAT(textOf("properties/refusal"), HasSubstr("come to 6"));
  typeInto("properties/times", "2");
  typeInto("properties/slices", "3");
  typeInto("properties/z", "7");
  answer("properties", QDialogButtonBox::Ok);
  settle();
  EXPECT_EQ(viewer().info().shape, (Shape{.t = 2, .z = 3, .y = 10, .x = 12}));
  EXPECT_EQ(viewer().info().calibration.spacing, (Zyx<std::optional<double>>{7, 0.5, 0.5}));
  press(Qt::Key_Right);
  EXPECT_TRUE(shows(greyLook(volume, 4)));
}

TEST_F(Files, ACorrectedCalibrationKeepsTheViewAndGoesIntoAProject) {
  makeFile("film.tif", {.t = 3, .z = 4, .y = 10, .x = 12});
  open("film.tif");
  viewer().editView([](ui::ViewState& view) {
    view.position = {.t = 2, .z = 3};
    view.styles[0].name = "DAPI";
  });
  press(Qt::Key_P, Qt::ShiftModifier);
  typeInto("properties/interval", "5 min");
  answer("properties", QDialogButtonBox::Ok);
  settle();
  EXPECT_EQ(viewer().info().calibration.frame_interval_s, 300);
  EXPECT_EQ(viewer().view().position, (preview::Position{.t = 2, .z = 3}));
  EXPECT_EQ(viewer().view().styleOf(viewer().info(), 0).name, "DAPI");
  command("Save Project");
  chooseFile(folder() / "work");
  settle();
  openWindow();
  open("work.lamina");
  EXPECT_EQ(viewer().info().calibration.frame_interval_s, 300);
}

TEST_F(Files, ASecondImageIsReadAgainForASave) {
  makeFile("in.tif", {.z = 2, .y = 10, .x = 12});
  copy_file(folder() / "in.tif", folder() / "second.tif");
  open("in.tif");
  setRecipe({"math op=max with=file:" + (folder() / "second.tif").string()});
  settle();
  const NodeKey before = viewer().outline()->steps.at(0).result->key;
  makeFile("other.tif", {.y = 10, .x = 12});
  rename(folder() / "other.tif", folder() / "second.tif");
  saveAs("out");
  settle();
  EXPECT_NE(viewer().outline()->steps.at(0).result->key, before);
  EXPECT_EQ(viewer().outline()->steps.at(0).result->inputs.at(1)->info.shape.z, 1);
}

TEST_F(Files, TheErrorOfASaveGoesWhenTheNextSucceeds) {
  makeFile("in.tif", {.c = 2, .z = 2, .y = 10, .x = 12});
  open("in.tif");
  saveAs("out.mrc");
  settle();
  EXPECT_THAT(textOf("notice"), HasSubstr("MRC"));
  saveAs("out.tif");
  settle();
  EXPECT_FALSE(isShown("notice"));
  setRecipe({"flip"});
  settle();
  saveAs("in.tif");
  EXPECT_THAT(textOf("qt_msgbox_label"), HasSubstr("is the file that is open. Its original voxels"));
}

TEST_F(Files, TheMetadataCanBeReadAndSearched) {
  makeFile("in.tif", {.z = 2, .y = 10, .x = 12});
  open("in.tif");
  press(Qt::Key_I);
  EXPECT_EQ(textOf("info/Voxel size"), "0.5 × 0.5 × 2 µm");
  typeInto("info/search", "SLICES=");
  EXPECT_EQ(find("info").findChild<QPlainTextEdit*>()->textCursor().selectedText(), "slices=");
}

TEST_F(Files, RawVoxelsAreImportedThroughAPreview) {
  const auto value = [](Index z, Index y, Index x) { return z * 300 + y * 20 + x; };
  std::string bytes = "hdr";
  forEachVoxel(boxOf({3, 10, 20}), [&](Index z, Index y, Index x) {
    bytes += {static_cast<char>(value(z, y, x) / 256), static_cast<char>(value(z, y, x) % 256)};
  });
  io::writeTextFile(folder() / "scan_25x10_uint16.raw", bytes, false);
  open("scan_25x10_uint16.raw");
  click("remedy");
  EXPECT_THAT(textOf("raw/verdict"), HasSubstr("left over"));
  typeInto("raw/width", "20");
  typeInto("raw/offset", "3");
  pick("raw/byte-order", "Big");

  auto& preview = *find("raw").findChild<ui::SliceView*>();
  QString readout;
  QObject::connect(&preview, &ui::SliceView::readoutChanged, &preview,
                   [&](const QString& text) { readout = text; });
  EXPECT_TRUE(eventually([&] {
    moveMouse(preview, preview.rect().center() + QPoint(5, 5));
    return readout == ui::qString(concat("x 10, y 5, z 1   value = ", value(1, 5, 10)));
  })) << readout.toStdString();
  preview.disconnect(&preview);

  answer("raw", QDialogButtonBox::Open);
  settle();
  const Interval range{0, 1.0 * value(2, 9, 19)};
  EXPECT_TRUE(shows(greyLook({.y = 10, .x = 20}, range, [&](Index y, Index x) { return value(1, y, x); })));
}

TEST_F(Files, TheProgramOpensWhatItIsGivenAndCanBeScripted) {
  const Volume volume = makeFile("in.tif", {.z = 3, .y = 3, .x = 3});
  io::writeTextFile(folder() / "steps.json",
                    R"({"lamina_recipe": 1, "steps": [{"op": "threshold", "value": 300, "below": true}]})",
                    false);
  const Outcome plain =
      shell(folder().path(),
            "LAMINA_TRACE=1 LAMINA_DISPLAY=cpu lamina in.tif --size 900x600 --screenshot plain.png");
  ASSERT_EQ(plain.status, 0) << plain.output;
  EXPECT_THAT(plain.output, HasSubstr(" first-slice\n"));
  const auto middle_of = [this](const std::string& name) {
    const QImage image(ui::textOfPath(folder() / name));
    return qRed(image.pixel(image.width() * 280 / 900, image.height() / 2));
  };
  EXPECT_EQ(middle_of("plain.png"), volume.at(1, 1, 1));

  const Outcome mask = shell(
      folder().path(), "lamina in.tif --recipe steps.json --size 900x600 --screenshot mask.png --benchmark");
  ASSERT_EQ(mask.status, 0) << mask.output;
  EXPECT_NEAR(middle_of("mask.png"), 0.6 * volume.at(1, 1, 1) + 0.4 * 255, 1);
  EXPECT_THAT(mask.output, HasSubstr("Drag value in threshold"));
  EXPECT_THAT(mask.output, HasSubstr("3D frame, translucent"));

  io::writeTextFile(folder() / "work.lamina",
                    R"({"lamina_project": 1, "source": {"files": "in.tif"}, "view": {"z": 2}})", false);
  const Outcome project =
      shell(folder().path(), "lamina work.lamina --size 900x600 --screenshot project.png");
  ASSERT_EQ(project.status, 0) << project.output;
  EXPECT_EQ(middle_of("project.png"), volume.at(2, 1, 1));
  for (const char* kept : {"Lamina", "QtProject.conf"}) EXPECT_FALSE(exists(folder() / "settings" / kept));
}

TEST_F(Files, TheProgramSaysWhatIsWrongWithACall) {
  const std::vector<std::tuple<const char*, int, const char*>> calls = {
      {"env -u DISPLAY lamina --help", 0, "--recipe FILE"},
      {"lamina --recipie x", 2, "--recipe"},
      {"lamina --device gpu", 2, "auto, cpu or cuda"},
      {"lamina --memory lots", 2, "512M"},
      {"lamina --view side", 2, "ortho, oblique or 3d"},
      {"LAMINA_DISPLAY=intreop lamina", 2, "interop"},
      {"lamina --recipe none.json", 1, "none.json"},
      {"lamina none.lamina --screenshot out.png", 1, "none.lamina"},
      {"lamina work.lamina --series 1", 2, "A project has its own"},
      {"lamina none.tif --screenshot out.png", 1, "none.tif"},
      {"CUDA_VISIBLE_DEVICES= lamina --device cuda", 1, "lamina: error"},
      {"env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM lamina", 1, "no display"},
  };
  for (const auto& [line, status, words] : calls) {
    const Outcome outcome = shell(folder().path(), line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_THAT(outcome.output, HasSubstr(words)) << line;
  }
}

}  // namespace
}  // namespace lamina::testing
