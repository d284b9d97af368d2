#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QTabBar>

#include "io/sequence/selection.h"
#include "tests/ui/window_test.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/buttons.h"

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

/// The first control that sticks out of what holds it, or lies on another.
std::string misfitIn(const QWidget& parent) {
  QList<QWidget*> parts = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  parts.removeIf([](const QWidget* part) {
    return !part->isVisible() || part->isWindow() || part->inherits("QSplitterHandle");
  });
  for (const QWidget* part : parts) {
    const auto overlaps = [&](const QWidget* other) {
      return other != part && other->geometry().intersects(part->geometry());
    };
    const std::string name =
        concat(part->metaObject()->className(), " '", part->objectName().toStdString(), "'");
    if (!part->size().isEmpty() && !parent.rect().contains(part->geometry())) return name + " sticks out";
    if (std::ranges::any_of(parts, overlaps)) return name + " lies on another";
    if (dynamic_cast<const ui::Chip*>(part) != nullptr && part->width() < part->sizeHint().width())
      return name + " is squeezed";
    if (part->inherits("QAbstractScrollArea")) continue;
    if (const std::string misfit = misfitIn(*part); !misfit.empty()) return concat(name, " / ", misfit);
  }
  return {};
}

TEST_F(Stacks, OnSmallScreensEveryPanelHasRoomAndTheImageKeepsItsOwn) {
  for (int count = 1; count <= 4; ++count) {
    if (count > 1) window().workspace().addPage();
    window().workspace().setSideBySide(true);
    show({byteStack({.z = 4, .y = 10, .x = 12})});
    setRecipe({"threshold value=200", "label", "measure"});
    settle();
    press(Qt::Key_A);
    // A laptop, and full HD at 150% and at 200%, each less a task bar and a title.
    for (const QSize size : {QSize(1366, 700), QSize(1280, 660), QSize(960, 480)}) {
      if (count > 2 && size.width() < 1000) continue;
      for (const int key : {Qt::Key_4, Qt::Key_6, Qt::Key_1}) {
        SCOPED_TRACE(concat(count, " stacks in a width of ", size.width(), ", view ", key - Qt::Key_0));
        window().resize(size);
        press(key, Qt::AltModifier);
        ASSERT_TRUE(eventually([&] { return window().size() == size && window().idle(); }));
        EXPECT_TRUE(eventually([&] { return misfitIn(window()).empty(); })) << misfitIn(window());
        EXPECT_GE(window().sliceView().width(), count == 1 && size.width() > 1000 ? 520 : 260);
        EXPECT_GE(window().sliceView().height(), count > 2 ? 110 : 170);
      }
    }
  }
}

TEST_F(Stacks, PanelsThatShareAPlaceAreChosenWithChips) {
  show({byteStack({.z = 4, .y = 10, .x = 12})});
  setRecipe({"threshold value=200", "label", "measure"});
  settle();
  EXPECT_FALSE(isShown("panel-chips"));
  press(Qt::Key_A);
  EXPECT_TRUE(isShown("regions") && !isShown("table"));
  click("panel-chips/show-table");
  EXPECT_TRUE(isShown("table") && !isShown("regions"));

  window().resize(900, 440);
  EXPECT_TRUE(eventually([&] { return !isShown("table"); }));
  click("panel-chips/show-table");
  EXPECT_TRUE(isShown("table") && !window().sliceView().isVisible());
  click("close-table");
  EXPECT_TRUE(window().sliceView().isVisible());

  press(Qt::Key_3);
  EXPECT_TRUE(isShown("sight-panel"));
  press(Qt::Key_F9);
  EXPECT_FALSE(isShown("sight-panel"));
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
