#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QTreeWidget>
#include <fstream>

#include "pipeline/batch/crew.h"
#include "pipeline/recipe_file.h"
#include "tests/ui/shell.h"
#include "tests/ui/window_test.h"
#include "ui/batch/batch_choices.h"
#include "ui/objects/object_table.h"
#include "ui/text.h"

namespace lamina::testing {
namespace {

class BatchWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    create_directories(folder() / "data/later");
    for (const char* name : {"data/a.tif", "data/b.tif", "data/later/a.tif"})
      makeFile(name, {.z = 3, .y = 20, .x = 24});
  }

  /// As a user comes to it: from one of the stacks, with a recipe.
  void openDialog() {
    drop({folder() / "data/a.tif"});
    ASSERT_TRUE(eventually([this] { return viewer().dataset() != nullptr; }));
    setRecipe({"threshold value=240", "label", "measure"});
    press(Qt::Key_B, Qt::ControlModifier);
    settle();
  }

  void clickAndSettle(const QString& name) const {
    find<QAbstractButton>("batch/" + name).click();
    settle();
  }

  std::vector<std::string> rows() const {
    const auto& list = find<QTreeWidget>("batch/items");
    std::vector<std::string> texts(list.topLevelItemCount());
    for (int row = 0; row < list.topLevelItemCount(); ++row)
      texts[row] = (list.topLevelItem(row)->text(0) + ": " + list.topLevelItem(row)->text(1)).toStdString();
    return texts;
  }

  std::string contentOf(const std::string& name) const {
    std::ifstream file(folder() / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

TEST_F(BatchWindow, RunsTheRecipeOnTheFolderPastADamagedFileAsItsCommandDoes) {
  std::ofstream(folder() / "data/cut.tif") << contentOf("data/a.tif").substr(0, 700);
  openDialog();
  EXPECT_THAT(rows(), ::testing::ElementsAre("a.tif: To do", "b.tif: To do", "cut.tif: Unreadable",
                                             "later/: Left out"));
  EXPECT_THAT(textOf("batch/notes"), ::testing::HasSubstr("Include subfolders"));
  EXPECT_THAT(textOf("batch/details"), ::testing::StartsWith("cut.tif: "));
  EXPECT_FALSE(exists(folder() / "data/results"));

  clickAndSettle("recursive");
  clickAndSettle("run");
  EXPECT_EQ(textOf("batch/verdict"), "Finished: 3 done, 1 failed.");
  EXPECT_THAT(contentOf("data/results/table.csv"), ::testing::HasSubstr("\nlater/a.tif,"));
  EXPECT_TRUE(isShown("batch/open-table"));

  clickAndSettle("copy");
  const QString copied = QApplication::clipboard()->text().replace("data/results", "by-command");
  EXPECT_EQ(shell(folder().path(), copied + " --device cpu").status, 1);
  for (const std::string name : {"table.csv", "summary.csv", "later/a.tif"})
    EXPECT_EQ(contentOf("by-command/" + name), contentOf("data/results/" + name)) << name;

  // A look at a result, which opens without steps, leaves the batch as it is.
  ui::StackPage& first = window().page();
  auto& list = find<QTreeWidget>("batch/items");
  list.setCurrentItem(list.topLevelItem(1));
  emit list.itemActivated(list.currentItem(), 0);
  ASSERT_TRUE(eventually([this] { return window().page().title() == "b.tif"; }));
  command("Batch: Run on Many Files");
  settle();
  EXPECT_EQ(rows().front(), "a.tif: Done");

  first.document().reset({{parseStep("median")}});
  settle();
  EXPECT_EQ(rows().front(), "a.tif: To redo");
}

TEST_F(BatchWindow, AdvisesItsOwnChoicesInPlaceOfFlags) {
  create_directories(folder() / "slices");
  makeFile("slices/s1.png", {.y = 20, .x = 24});
  const std::string picture = contentOf("slices/s1.png");
  std::ofstream(folder() / "slices/s2.png") << picture.substr(0, 20);
  const std::string stack = contentOf("data/a.tif");
  std::ofstream(folder() / "cut.tif") << stack.substr(0, stack.size() * 3 / 4);
  std::ofstream(folder() / "notes.txt") << "No stack";
  for (const char* name : {"slices", "cut.tif", "notes.txt"}) {
    try {
      io::open({folder() / name});
      ADD_FAILURE() << name << " was opened";
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), ::testing::HasSubstr(" --"));
      EXPECT_THAT(ui::inDialogWords(error.what()).toStdString(), ::testing::Not(::testing::HasSubstr(" --")));
    }
  }
}

TEST_F(BatchWindow, SaysThatAFilterOnTheTableIsLeftOut) {
  openDialog();
  EXPECT_FALSE(isShown("batch/filter-warning"));
  window().page().table().setFilter(parseConditions("voxels > 1"));
  EXPECT_THAT(textOf("batch/filter-warning"), ::testing::HasSubstr("+ Step"));
}

TEST_F(BatchWindow, TakesARecipeFileAndPatternsAndAsksBeforeReplacing) {
  saveRecipe({{parseStep("threshold value=9")}}, folder() / "mask.json", false);
  create_directory(folder() / "out");
  std::ofstream(folder() / "out/summary.csv") << "precious";
  press(Qt::Key_B, Qt::ControlModifier);
  settle();
  EXPECT_FALSE(find("batch/run").isEnabled());
  clickAndSettle("choose-recipe");
  chooseFile(folder() / "mask.json");
  find<QPlainTextEdit>("batch/inputs").setPlainText(ui::textOfPath(folder() / "data/**/a.tif"));
  EXPECT_EQ(textOf("batch/folder"), (folder() / "data/results").string());
  typeInto("batch/folder", ui::textOfPath(folder() / "out"));
  pick("batch/format", "Tables only");
  settle();
  EXPECT_THAT(textOf("batch/obstacle"), ::testing::HasSubstr("summary.csv"));
  EXPECT_FALSE(find("batch/run").isEnabled());

  clickAndSettle("replace");
  clickAndSettle("run");
  EXPECT_THAT(rows(), ::testing::ElementsAre("a.tif: Done", "later/a.tif: Done"));
  EXPECT_THAT(contentOf("out/summary.csv"), ::testing::HasSubstr("\nlater/a.tif,done,0,0,9,"));
  EXPECT_FALSE(exists(folder() / "out/a.tif"));
}

TEST_F(BatchWindow, ShowsTheTimeLeftAndClosesOnlyOnceStopped) {
  window().batchDesk().setCrew([this] {
    const auto held_at_the_second_file = [this] {
      auto card = std::make_shared<WatchedBackend>(cpu::makeBackend(1));
      card->before = [this](WatchedBackend::Call) {
        if (exists(folder() / "data/results/a.tif")) gate().wait();
      };
      return card;
    };
    return batch::Crew{{held_at_the_second_file}};
  });
  openDialog();
  click("batch/run");
  ASSERT_TRUE(eventually([this] { return rows()[1] == "b.tif: Working…"; }));
  EXPECT_THAT(textOf("batch/verdict"), ::testing::MatchesRegex("1 of 2 finished, .* left."));

  EXPECT_FALSE(window().close());
  find<QAbstractButton>("stop-batch/stop").click();
  EXPECT_TRUE(window().isVisible());
  gate().open();
  ASSERT_TRUE(eventually([this] { return !window().isVisible(); }));
  EXPECT_THAT(contentOf("data/results/report.txt"), ::testing::HasSubstr("1 done, 1 still to do"));
}

}  // namespace
}  // namespace lamina::testing
