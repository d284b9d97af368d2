#include "ui/project/project.h"

#include <QApplication>
#include <QDir>
#include <QMessageBox>
#include <QUndoStack>
#include <random>

#include "core/text.h"
#include "io/atomic_file.h"
#include "pipeline/recipe_file.h"
#include "tests/ui/window_test.h"
#include "ui/project/project_actions.h"
#include "ui/text.h"

namespace lamina::testing {
namespace {

std::string textOfFile(const std::filesystem::path& path) {
  QFile file(ui::textOfPath(path));
  EXPECT_TRUE(file.open(QIODevice::ReadOnly)) << path;
  return file.readAll().toStdString();
}

ui::Project projectOfText(const TemporaryFolder& folder, const std::string& text) {
  QFile file(ui::textOfPath(folder / "p.lamina"));
  EXPECT_TRUE(file.open(QIODevice::WriteOnly));
  file.write(QByteArray::fromStdString(text));
  file.close();
  return ui::loadProject(folder / "p.lamina");
}

TEST(ProjectFile, VersionOneAlwaysOpens) {
  const std::filesystem::path path = inFull(LAMINA_PROJECTS "/version-1.lamina");
  const ui::Project project = ui::loadProject(path);
  EXPECT_THAT(project.source.paths, ::testing::ElementsAre(path.parent_path() / "raw" / "cells.tif"));
  EXPECT_EQ(project.source.series, 1);
  EXPECT_EQ(project.source.options.axes, "T2Z");
  EXPECT_EQ(project.source.options.spacing, parseSize("2,0.5,0.5um"));
  EXPECT_EQ(project.shape, (Shape{2, 3, 30, 256, 512}));
  ASSERT_EQ(project.recipe.steps.size(), 2);
  EXPECT_EQ(project.recipe.steps[0].arguments.at("sigma"), "0,2,2");
  EXPECT_EQ(project.steps_shown, 1);
  EXPECT_EQ(project.regions,
            (regions::Regions{{regions::Kind::Line, {{{2.5, 0.5}, {9.5, 30.5}}}, "Axon", 3, 4}}));

  const ui::ViewState view = project.view.value_or(ui::ViewState());
  EXPECT_EQ(view.position, (preview::Position{1, 2, 12}));
  EXPECT_EQ(view.camera, (ui::Camera{false, 2, 100.5, 200}));
  EXPECT_TRUE(view.composite);
  EXPECT_THAT(view.hidden_channels, ::testing::ElementsAre(1));
  EXPECT_EQ(view.styles.at(0).gamma, 0.5);
  EXPECT_EQ(view.limits.at({0, SampleType::UInt16, StackKind::Intensity}).range, (Interval{100, 4000}));
  EXPECT_EQ(view.object_look, ObjectLook::Outlines);
  EXPECT_EQ(view.styles.at(0).name, "DAPI");
  EXPECT_EQ(view.styles.at(2).lut.value_or(ColourMap()).back(), (Rgb{255, 128, 0}));
  EXPECT_EQ(view.marks, (Marks{true, Length{20, Unit::Micrometre}, false, true, false}));
  EXPECT_EQ(view.sight.cut,
            (views::Cut{views::View::Orthogonal, 40, 300, 5, views::SlabMethod::Mean, {10, 30, 0}}));
  EXPECT_EQ(view.sight.look, (views::VolumeLook{RayMode::Surface,
                                                {-45, 20, 0},
                                                1.5,
                                                0.1,
                                                0,
                                                {{0, 0}, {1, 0.5}},
                                                0.4,
                                                {{0.25, 0.75}, {0, 1}, {0, 1}},
                                                false}));

  const TemporaryFolder elsewhere;
  const ui::Project again = projectOfText(elsewhere, ui::projectToJson(project, {}));
  EXPECT_EQ(again.source.paths, project.source.paths);
  EXPECT_EQ(again.view, project.view);
  EXPECT_EQ(again.regions, project.regions);
}

TEST(ProjectFile, TheOtherKeysOfVersionOneAlwaysOpen) {
  const TemporaryFolder folder;
  const ui::Project project =
      projectOfText(folder, ui::projectToJson(ui::loadProject(LAMINA_PROJECTS "/version-1-raw.lamina"), {}));
  EXPECT_EQ(project.source.options.interval_s, 2.5);
  EXPECT_EQ(io::formatRawFormat(project.source.options.raw.value_or(io::RawFormat())),
            io::formatRawFormat(io::parseRawFormat("64x32x8,uint16,big,offset=128")));
  const ui::ViewState view = project.view.value_or(ui::ViewState());
  EXPECT_TRUE(view.sight.y_upward);
  EXPECT_EQ(view.camera.z, 7.5);
  using enum regions::Kind;
  ASSERT_TRUE(std::ranges::equal(project.regions, std::array{Rectangle, Ellipse, Polygon, Freehand, Points},
                                 {}, &regions::Region::kind));
  EXPECT_EQ(project.regions[0].t, 3);
  EXPECT_EQ(project.regions[0].c, 1);
  EXPECT_EQ(project.regions[0].colour, (Rgb{255, 128, 0}));
  EXPECT_EQ(project.regions[2].paths.size(), 2);
}

TEST(ProjectFile, LoadsAsPeopleEditIt) {
  const TemporaryFolder folder;
  const std::string text =
      "// From Tuesday\r\n{\"Lamina_Project\": 1.0, \"source\": {\"files\": \"raw\\\\Zellen \\u00e4.tif\", "
      "\"series\": \"2\"},\r\n"
      "\t\"steps\": [{\"op\": \"Gaussian\", \"sigma\": 2}], \"steps_shown\": null,"
      R"("regions": [{"kind": "points", "paths": [{"y": ["1.5"], "x": [2]}], "z": 3.0}],)"
      " \"view\": {\"Z\": 4.0, \"composite\": \"TRUE\", \"objects\": {\"look\": \" Outlines \"}}}";
  const QString wide = ui::qString("\xEF\xBB\xBF" + text);
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF" + text,
        std::string(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2)}) {
    const ui::Project project = projectOfText(folder, bytes);
    EXPECT_THAT(project.source.paths, ::testing::ElementsAre(inFull(folder / "raw" / u8"Zellen ä.tif")));
    EXPECT_EQ(project.source.series, 2);
    EXPECT_EQ(project.regions,
              (regions::Regions{{.kind = regions::Kind::Points, .paths = {{{1.5, 2}}}, .z = 3}}));
    EXPECT_EQ(project.recipe.steps.at(0).op, "gaussian");
    const ui::ViewState view = project.view.value_or(ui::ViewState());
    EXPECT_EQ(view.position.z, 4);
    EXPECT_TRUE(view.composite);
    EXPECT_EQ(view.object_look, ObjectLook::Outlines);
  }
}

TEST(ProjectFile, WhatIsWrongIsNamed) {
  const TemporaryFolder folder;
  const std::string start = R"({"lamina_project": 1, "source": {"files": ["a.tif"]}, )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"lamina_project": 2, "stacks": []})", "format version 2"},
      {R"({"lamina_recipe": 1, "steps": []})", "not a Lamina project"},
      {"", "not JSON"},
      {R"({"lamina_project": 1})", "\"source\" is missing"},
      {R"({"lamina_project": 1, "source": {"files": []}})", "must name the stack"},
      {start + R"("region": []})", "Did you mean 'regions'"},
      {start + R"("steps": [{"op": "gausian"}]})", "Step 1"},
      {start + R"("view": {"z": -1}})", "\"view.z\" must be a whole number"},
      {start + R"("view": {"z": 1, "Z": 2}})", "twice"},
      {start + R"("view": {"camera": {"zoom": "1,5"}}})", "\"view.camera.zoom\" must be a number"},
      {start + R"("view": {"camera": {"zoom": 0}}})", "\"view.camera.zoom\" must be from"},
      {start + R"("regions": )" + std::string(100000, '[') + std::string(100000, ']') + "}", "lists within"},
  };
  for (const auto& wrong : cases) {
    EXPECT_THAT([&] { projectOfText(folder, wrong.first); },
                ::testing::ThrowsMessage<Error>(
                    ::testing::AllOf(::testing::HasSubstr("p.lamina"), ::testing::HasSubstr(wrong.second))));
  }
}

TEST(ProjectFile, DamageIsRefusedOrReadsAsAProjectThatCanBeSaved) {
  const TemporaryFolder folder;
  const std::string whole = textOfFile(LAMINA_PROJECTS "/version-1.lamina");
  std::mt19937 random(3);
  int read = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = whole;
    text[random() % text.size()] = "0189-e.\"[]{}: x"[random() % 15];
    ui::Project project;
    try {
      project = projectOfText(folder, text);
    } catch (const Error&) {
      continue;
    }
    ++read;
    EXPECT_EQ(projectOfText(folder, ui::projectToJson(project, {})).view, project.view) << text;
  }
  EXPECT_GT(read, 0);
}

class Projects : public WindowTest {
 protected:
  void openGuardedWindow() {
    openWindow();
    window().guardWork(ui::textOfPath(folder() / "autosave"));
    settle();
  }

  QStringList autosaves() const { return QDir(ui::textOfPath(folder() / "autosave")).entryList(QDir::Files); }

  void open(const std::string& name) const {
    drop({folder() / name});
    settle();
  }

  /// A step that leaves the picture as it is, a region, and the last slice.
  void work() const {
    window().document().replaceRecipe({{parseStep("math op=add value=0")}}, "Work");
    window().regions().change(regions_, {}, "Draw");
    viewer().moveTo(ui::Axis::Z, 4);
    settle();
  }

  void expectWorkOn(const Volume& volume) const {
    settle();
    EXPECT_TRUE(shows(greyLook(volume, 4)));
    EXPECT_EQ(recipe().steps.size(), 1);
    EXPECT_EQ(window().regions().regions(), regions_);
  }

  void answer(QMessageBox::StandardButton button) const {
    find<QMessageBox>("unsaved").button(button)->click();
    QApplication::processEvents();
  }

 private:
  /// Pinned to another slice, so that it is not drawn.
  const regions::Regions regions_{{regions::Kind::Rectangle, {{{1, 1}, {5, 6}}}, "Box", 1, 0, 1}};
};

TEST_F(Projects, OpenNextAsksBeforeItLeavesUnsavedChangesBehind) {
  const Volume volume = makeFile("a.tif", {.z = 5, .y = 10, .x = 12});
  makeFile("b.tif", {.z = 5, .y = 10, .x = 12});
  openGuardedWindow();
  open("a.tif");
  command("Save Project");
  chooseFile(folder() / "kept");
  work();
  command("Open Next");
  answer(QMessageBox::Cancel);
  expectWorkOn(volume);

  command("Open Next");
  answer(QMessageBox::Save);
  EXPECT_TRUE(eventually([&] { return viewer().dataset()->name == "b.tif"; }));
  open("kept.lamina");
  expectWorkOn(volume);
}

TEST_F(Projects, ComeBackAfterTheirFolderOrTheirStackHasMoved) {
  create_directories(folder() / "old" / "raw");
  const Volume volume = makeFile("old/raw/cells.tif", {.z = 5, .y = 10, .x = 12});
  open("old/raw/cells.tif");
  work();
  EXPECT_TRUE(window().isWindowModified());
  command("Save Project");
  chooseFile(folder() / "old" / "work");
  settle();
  EXPECT_FALSE(window().isWindowModified());
  rename(folder() / "old", folder() / "new");

  openWindow();
  open("new/work.lamina");
  expectWorkOn(volume);
  EXPECT_FALSE(window().isWindowModified());
  open("new/work.lamina");
  EXPECT_EQ(window().workspace().pages().size(), 1);

  rename(folder() / "new" / "raw" / "cells.tif", folder() / "new" / "moved.tif");
  openWindow();
  click("welcome/recent-file");
  EXPECT_THAT(textOf("notice"), ::testing::HasSubstr("has been moved"));
  EXPECT_THAT(textOf("notice"), ::testing::HasSubstr("cells.tif"));
  click("remedy");
  chooseFile(folder() / "new" / "moved.tif");
  expectWorkOn(volume);
  EXPECT_TRUE(window().isWindowModified());
  command("Save Project");
  settle();
  EXPECT_THAT(textOfFile(folder() / "new" / "work.lamina"), ::testing::HasSubstr(R"(["moved.tif"])"));

  viewer().moveTo(ui::Axis::Z, 0);
  EXPECT_FALSE(window().isWindowModified());
  viewer().editView([](ui::ViewState& view) { view.styles[0].name = "DAPI"; });
  EXPECT_TRUE(window().isWindowModified());
}

TEST_F(Projects, CorrectionsFollowAStackThatIsLocatedUnderAnotherName) {
  makeFile("cells.tif", {.z = 5, .y = 10, .x = 12});
  open("cells.tif");
  setRecipe({"label", "edit-objects delete=0,0,0 stack=cells.tif", "edit-objects stack=other.tif"});
  command("Save Project");
  chooseFile(folder() / "work");
  settle();
  rename(folder() / "cells.tif", folder() / "renamed.tif");
  openWindow();
  click("welcome/recent-file");
  click("remedy");
  chooseFile(folder() / "renamed.tif");
  EXPECT_TRUE(eventually([&] { return recipe().steps.at(1).arguments.at("stack") == "renamed.tif"; }));
  EXPECT_EQ(recipe().steps.at(2).arguments.at("stack"), "other.tif");
}

TEST_F(Projects, UnsavedWorkOutlivesACrashAndClosingAsksAboutIt) {
  const Volume volume = makeFile("cells.tif", {.z = 5, .y = 10, .x = 12});
  openGuardedWindow();
  open("cells.tif");
  EXPECT_THAT(autosaves(), ::testing::IsEmpty());
  work();
  EXPECT_THAT(ui::abandonedAutosaves(ui::textOfPath(folder() / "autosave")), ::testing::IsEmpty());

  // The window ends without having been closed.
  openGuardedWindow();
  EXPECT_THAT(textOf("recovery/notice"), ::testing::HasSubstr("cells.tif"));
  click("recovery/remedy");
  expectWorkOn(volume);

  window().close();
  answer(QMessageBox::Cancel);
  EXPECT_TRUE(window().isVisible());
  command("Close");
  answer(QMessageBox::Save);
  chooseFile(folder() / "kept");
  EXPECT_TRUE(eventually([&] { return viewer().dataset() == nullptr; }));
  EXPECT_THAT(autosaves(), ::testing::IsEmpty());

  open("kept.lamina");
  expectWorkOn(volume);
  window().document().removeStep(0);
  settle();
  EXPECT_FALSE(autosaves().isEmpty());
  window().close();
  answer(QMessageBox::Discard);
  EXPECT_TRUE(eventually([&] { return !window().isVisible(); }));
  EXPECT_THAT(autosaves(), ::testing::IsEmpty());
  EXPECT_EQ(ui::loadProject(folder() / "kept.lamina").recipe.steps.size(), 1);
}

}  // namespace
}  // namespace lamina::testing
