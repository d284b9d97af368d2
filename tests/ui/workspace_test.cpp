#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QTabBar>

#include "io/sequence/selection.h"
#include "tests/ui/window_test.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/theme/theme.h"

namespace lamina::testing {
namespace {

class Stacks : public WindowTest {
 protected:
  void TearDown() override {
    WindowTest::TearDown();
    ui::theme::setLook(ui::theme::Look::Dark);
  }

  std::vector<std::string> titles() const {
    std::vector<std::string> titles;
    for (const ui::StackPage* page : window().workspace().pages())
      titles.push_back(page->title().toStdString());
    return titles;
  }

  ui::Viewer& viewerOf(int page) const { return window().workspace().pages().at(page)->viewer(); }

  void open(const std::vector<std::string>& names) const {
    std::vector<std::filesystem::path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(folder() / name);
    drop(paths);
    settle();
  }
};

TEST_F(Stacks, OpenInTabsThatKeepTheirOwnRecipesAndKeys) {
  const Volume first = makeFile("cells 1.tif", {.z = 3, .y = 10, .x = 12});
  const Volume second = makeFile("cells 2.tif", {.z = 3, .y = 10, .x = 12});
  EXPECT_TRUE(eventually([&] { return isShown("welcome"); }));
  open({"cells 1.tif", "missing.tif", "cells 2.tif"});
  EXPECT_THAT(titles(), ::testing::ElementsAre("cells 1.tif", "cells 2.tif"));
  EXPECT_THAT(textOf("notice"), ::testing::HasSubstr("missing.tif"));
  EXPECT_TRUE(shows(greyLook(first, 1)));
  setRecipe({"math op=add value=0"});

  press(Qt::Key_Tab, Qt::ControlModifier);
  press(Qt::Key_Period);
  EXPECT_TRUE(shows(greyLook(second, 2)));
  EXPECT_TRUE(recipe().steps.empty());
  const auto& tabs = find<QTabBar>("tabs");
  clickAt(tabs, tabs.tabRect(0).center() - QPoint(20, 0));
  EXPECT_TRUE(shows(greyLook(first, 1)));
  command("Give the Recipe to All Stacks");

  press(Qt::Key_W, Qt::ControlModifier);
  EXPECT_TRUE(shows(greyLook(second, 2)));
  EXPECT_EQ(recipe().steps.size(), 1);
  EXPECT_FALSE(isShown("tabs"));
  press(Qt::Key_W, Qt::ControlModifier);
  click("welcome/recent-file");
  settle();
  EXPECT_THAT(titles(), ::testing::ElementsAre(::testing::StartsWith("cells")));
}

TEST_F(Stacks, ASelectionIsSortedIntoTheStacksThatItHolds) {
  using Names = std::vector<std::string>;
  for (const char* name : {"s1.tif", "s2.tif", "s10.tif", "photo.tif"}) makeFile(name, {.y = 4, .x = 4});
  for (const char* name : {"a1.tif", "a2.tif", "b_t1.tif", "b_t2.tif"})
    makeFile(name, {.z = 2, .y = 4, .x = 4});
  const auto split = [this](const Names& names) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& name : names) paths.push_back(folder() / name);
    std::vector<Names> stacks;
    for (const std::vector<std::filesystem::path>& stack : io::splitSelection(paths)) {
      stacks.emplace_back();
      for (const std::filesystem::path& path : stack) stacks.back().push_back(path.filename().string());
    }
    return stacks;
  };
  EXPECT_EQ(split({"s10.tif", "s1.tif", "s2.tif"}), (std::vector<Names>{{"s1.tif", "s2.tif", "s10.tif"}}));
  EXPECT_EQ(split({"a2.tif", "a1.tif"}), (std::vector<Names>{{"a2.tif"}, {"a1.tif"}}));
  EXPECT_EQ(
      split({"b_t1.tif", "b_t2.tif", "s1.tif", "photo.tif", "s2.tif"}),
      (std::vector<Names>{Names{"b_t1.tif", "b_t2.tif"}, Names{"s1.tif", "s2.tif"}, Names{"photo.tif"}}));
}

TEST_F(Stacks, SideBySideTheyMoveTogetherOnlyWhenLinked) {
  makeFile("left.tif", {.z = 9, .y = 10, .x = 12});
  const Volume right = makeFile("right.tif", {.z = 7, .y = 10, .x = 12});
  open({"left.tif", "right.tif"});
  press(Qt::Key_F7);
  press(Qt::Key_Period);
  EXPECT_EQ(viewerOf(0).view().position.z, 5);
  EXPECT_EQ(viewerOf(1).view().position.z, 3);

  press(Qt::Key_F8);
  press(Qt::Key_Period);
  const ui::SliceView& other = window().workspace().pages()[1]->sliceView();
  clickAt(other, other.rect().center());
  EXPECT_EQ(textOf("stack-name"), "right.tif");
  EXPECT_TRUE(shows(greyLook(right, 6)));
  press(Qt::Key_5);
  EXPECT_FALSE(viewerOf(0).view().camera.fit);
  EXPECT_EQ(viewerOf(0).view().camera, viewerOf(1).view().camera);
}

TEST_F(Stacks, ShareOneBudgetAndGiveTheirMemoryBackWhenClosed) {
  constexpr Index kBudget = 2 << 20;
  std::mutex mutex;
  std::vector<std::shared_ptr<WatchedBackend>> devices;
  const auto held = [&] {
    const std::lock_guard lock(mutex);
    Index bytes = 0;
    for (const auto& device : devices) bytes += device->liveBytes();
    return bytes;
  };
  openWindow(false, kBudget);
  window().workspace().startGpu([&] {
    const std::lock_guard lock(mutex);
    return devices.emplace_back(std::make_shared<WatchedBackend>(cpu::makeBackend()));
  });
  const auto source = byteStack({.z = 160, .y = 128, .x = 128});
  for (int page = 0; page < 3; ++page) {
    if (page > 0) window().workspace().addPage();
    show({source});
    settle();
    EXPECT_TRUE(eventually([&] { return held() > kBudget / 2 && held() <= kBudget; })) << held();
  }
  EXPECT_EQ(viewer().activity().memory.budget_bytes, kBudget * 3 / 4);
  EXPECT_TRUE(eventually([&] { return viewerOf(0).activity().memory.budget_bytes == kBudget / 8; }));

  command("Close");
  command("Close");
  EXPECT_TRUE(eventually([&] { return viewer().activity().memory.budget_bytes == kBudget; }));
  EXPECT_TRUE(shows(greyLook(source->volume(), 80)));
  command("Close");
  EXPECT_TRUE(eventually([&] { return held() == 0; })) << held();
  EXPECT_TRUE(eventually([&] { return source.use_count() == 1; }));
  // Its threads refer to this test's variables.
  openWindow();
}

TEST_F(Stacks, NoTwoCommandsShareAKeyAndTheSheetListsThemAll) {
  press(Qt::Key_F1);
  QStringList listed;
  for (const QLabel* keys : find("shortcuts").findChildren<QLabel*>("keys"))
    listed << keys->text().split("   ");

  std::map<QKeySequence, const QAction*> owners;
  const auto claim = [](auto& taken, const QKeySequence& key, const QAction* action) {
    const auto [owner, fresh] = taken.emplace(key, action);
    EXPECT_TRUE(fresh || key.isEmpty())
        << key.toString().toStdString() << ": " << action->text().toStdString() << " and "
        << owner->second->text().toStdString();
  };
  for (const QAction* action : window().findChildren<QAction*>()) {
    for (const QKeySequence& key : action->shortcuts()) claim(owners, key, action);
    if (action->shortcut().isEmpty()) continue;
    EXPECT_TRUE(listed.contains(action->shortcut().toString(QKeySequence::NativeText)))
        << action->text().toStdString();
  }
  EXPECT_GT(owners.size(), 40);
  for (const QAction* entry : window().menuBar()->actions()) {
    claim(owners, QKeySequence::mnemonic(entry->text()), entry);
    std::map<QKeySequence, const QAction*> underlined;
    for (const QAction* action : QMenu::menuInAction(entry)->actions())
      claim(underlined, QKeySequence::mnemonic(action->text()), action);
  }
}

TEST_F(Stacks, TheThemeChangesAtOnceAndTheLayoutIsRemembered) {
  const auto source = byteStack({.y = 10, .x = 12});
  show({source});
  settle();
  const auto lightest_and_darkest = [this] {
    const QImage name = find("stack-name").grab().toImage();
    std::pair<int, int> greys{0, 255};
    for (int i = 0; i < name.width() * name.height(); ++i) {
      const int grey = qGray(name.pixel(i % name.width(), i / name.width()));
      greys = {std::max(greys.first, grey), std::min(greys.second, grey)};
    }
    return greys;
  };
  command("Light Theme");
  EXPECT_GT(qGray(window().grab().toImage().pixel(window().width() - 4, 4)), 220);
  EXPECT_GT(lightest_and_darkest().first - lightest_and_darkest().second, 150);
  EXPECT_TRUE(shows(greyLook(source->volume(), 0)));
  EXPECT_TRUE(ui::prefersLightTheme());

  press(Qt::Key_F9);
  EXPECT_TRUE(eventually([&] { return window().page().width() == window().width(); }));
  window().resize(777, 555);
  window().close();
  const ui::MainWindow next({[] { return cpu::makeBackend(); }}, false);
  EXPECT_EQ(next.size(), QSize(777, 555));
  openWindow();
  EXPECT_FALSE(window().page().sidebar().isVisible());
}

}  // namespace
}  // namespace lamina::testing
