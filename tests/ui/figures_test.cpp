#include <QtTest/qtestkeyboard.h>

#include <QApplication>
#include <QClipboard>
#include <QColorDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>
#include <fstream>

#include "tests/ui/window_test.h"
#include "ui/figures/figure_preview.h"
#include "ui/text.h"

namespace lamina::testing {
namespace {

using ::testing::HasSubstr;

/// The longest run of white in any row of a part of an image.
int longestWhiteRun(const QImage& image, const QRect& part) {
  int longest = 0;
  for (int y = part.top(); y <= part.bottom(); ++y) {
    for (int x = part.left(), run = 0; x <= part.right(); ++x) {
      run = (image.pixel(x, y) & RGB_MASK) == RGB_MASK ? run + 1 : 0;
      longest = std::max(longest, run);
    }
  }
  return longest;
}

class Figures : public WindowTest {
 protected:
  /// Dim, so that only marks are white.
  std::shared_ptr<MemorySource> showDimStack(const Shape& shape) {
    StackInfo info{.shape = shape, .calibration = {{2.0, 0.5, 0.5}, Unit::Micrometre, 0.5}};
    info.channels.assign(shape.c, {.display_range = Interval{0, 510}});
    auto stack = std::make_shared<MemorySource>(info, 7);
    show({stack});
    settle();
    return stack;
  }

  void SetUp() override {
    WindowTest::SetUp();
    QApplication::clipboard()->setText("none");
  }
};

TEST_F(Figures, ATwoChannelMaximumProjectionWithAScaleBarTakesFourActions) {
  const auto stack = showDimStack({.c = 2, .z = 5, .y = 48, .x = 64});
  // Limits that are set by hand hold in a projection, so the test knows what to expect.
  viewer().editView([](ui::ViewState& view) {
    for (auto& [key, limits] : view.limits) limits.origin = Limits::Origin::User;
  });

  press(Qt::Key_F, Qt::ShiftModifier);
  click("figure/max");
  click("figure/save");
  chooseFile(folder() / "figure.png");

  ASSERT_TRUE(eventually([&] { return exists(folder() / "figure.png"); }));
  const QImage figure(ui::textOfPath(folder() / "figure.png"));
  ASSERT_EQ(figure.size(), QSize(1024, 768));
  // 5 µm, at 16 pixels to half a micrometre.
  EXPECT_EQ(longestWhiteRun(figure, figure.rect()), 160);
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 64; ++x) {
      std::array<double, 2> greatest{};
      for (Index i = 0; i < 10; ++i)
        greatest[i % 2] = std::max(greatest[i % 2], stack->volume(0, i % 2).at(i / 2, y, x));
      const QRgb pixel = figure.pixel(16 * x + 8, 16 * y + 8);
      ASSERT_NEAR(qGreen(pixel), greatest[0] / 2, 0.5);
      ASSERT_NEAR(qRed(pixel), greatest[1] / 2, 0.5);
    }
  }
}

TEST_F(Figures, ThePreviewIsWhatIsCopied) {
  showDimStack({.t = 3, .c = 2, .y = 48, .x = 64});
  command("Export Figure or Movie");
  click("figure/montage/time");
  find<QSpinBox>("figure/width").setValue(600);
  typeInto("figure/bar-length", "5 mm");
  ASSERT_TRUE(eventually([&] { return !find("figure/copy").isEnabled(); }));
  EXPECT_THAT(textOf("figure/verdict"), HasSubstr("Choose a shorter one"));
  typeInto("figure/bar-length", "10");
  const auto& preview = find<ui::FigurePreview>("figure/preview");
  // 20 of the 64 columns, in one of three panels of 198 pixels.
  ASSERT_TRUE(eventually([&] { return longestWhiteRun(preview.image(), preview.image().rect()) == 62; }));
  const QImage previewed = preview.image();
  click("figure/copy");
  EXPECT_EQ(copiedPicture(), previewed);
}

TEST_F(Figures, AZoomedViewIsCopiedAsFarAsItShows) {
  const auto stack = showDimStack({.y = 200, .x = 300});
  viewer().editView([](ui::ViewState& view) { view.camera = {.fit = false, .zoom = 64, .y = 50, .x = 100}; });
  settle();
  const Viewport viewport = window().sliceView().viewport();
  const auto left = static_cast<int>(viewport.left);
  const int columns = 2 * (100 - left);
  press(Qt::Key_C);
  const QImage picture = copiedPicture();
  ASSERT_EQ(picture.width() % columns, 0);
  for (int x = 0; x < columns; ++x) {
    EXPECT_NEAR(qRed(picture.pixel(x * picture.width() / columns, 0)),
                stack->volume().at(0, static_cast<Index>(viewport.top), left + x) / 2, 0.5);
  }
}

TEST_F(Figures, AMovieAsksBeforeItReplacesFrames) {
  showDimStack({.z = 4, .y = 8, .x = 8});
  std::ofstream(folder() / "m_0001.png") << "old";
  command("Export Figure or Movie");
  click("figure/movie/depth");
  find<QSpinBox>("figure/movie/last").setValue(2);
  find<QSpinBox>("figure/width").setValue(96);
  EXPECT_THAT(textOf("figure/verdict"), HasSubstr("96 × 96 pixels, 3 frames, 0.3 s"));
  click("figure/save");
  chooseFile(folder() / "m.png");
  EXPECT_THAT(textOf("qt_msgbox_label"), HasSubstr("m_0001.png already exists"));
  for (QPushButton* button : find("qt_msgbox_label").window()->findChildren<QPushButton*>()) {
    if (button->text() == "&Replace") button->click();
  }
  ASSERT_TRUE(eventually([&] { return exists(folder() / "m_0002.png"); }));
  EXPECT_EQ(QImage(ui::textOfPath(folder() / "m_0001.png")).size(), QSize(96, 96));
  EXPECT_FALSE(exists(folder() / "m_0003.png"));
}

TEST_F(Figures, MarksFollowTheCanvas) {
  showDimStack({.t = 3, .y = 200, .x = 200});
  const auto comes_to = [&](const std::function<bool(const QImage&)>& holds) {
    return eventually([&] { return window().idle() && holds(canvas()); });
  };
  const auto has_bar = [](int pixels) {
    return [pixels](const QImage& image) { return longestWhiteRun(image, image.rect()) == pixels; };
  };
  window().sliceView().zoomTo(2);
  command("Scale Bar");
  // 20 µm, which is the most that a quarter of 100 µm allows.
  EXPECT_TRUE(comes_to(has_bar(80)));
  window().sliceView().zoomTo(1.5);
  EXPECT_TRUE(comes_to(has_bar(60)));
  command("Scale Bar");
  EXPECT_TRUE(comes_to(has_bar(0)));
  for (const char* mark : {"Time Stamp", "Colour Bar"}) {
    const QImage before = canvas();
    command(mark);
    EXPECT_TRUE(comes_to([&](const QImage& image) { return image != before; })) << mark;
  }
}

TEST_F(Figures, ChannelsStandSideBySideOnTheCanvas) {
  const auto stack = showDimStack({.c = 2, .y = 1, .x = 1});
  const auto level = [&](Index c) {
    return static_cast<int>(std::rint(stack->volume(0, c).at(0, 0, 0) / 2));
  };
  click("side-by-side");
  const std::vector<QRgb> expected = {qRgb(level(1), level(0), level(1)), qRgb(0, level(0), 0),
                                      qRgb(level(1), 0, level(1))};
  EXPECT_TRUE(eventually([&] {
    const QImage image = canvas();
    std::vector<QRgb> seen;
    for (int y = 0; y < image.height(); y += 16) {
      for (int x = 0; x < image.width(); x += 16) {
        const QRgb pixel = image.pixel(x, y);
        if (std::ranges::count(expected, pixel) > std::ranges::count(seen, pixel)) seen.push_back(pixel);
      }
    }
    return seen == expected;
  }));
}

TEST_F(Figures, NamesStayOnTheirChannelsWhileStepsRenumberThose) {
  showDimStack({.c = 3, .y = 9, .x = 11});
  auto& list = find<QListWidget>("channels");
  for (int c = 0; c < 3; ++c) list.item(c)->setText(QChar('A' + c));
  list.item(1)->setCheckState(Qt::Unchecked);
  const auto names_after = [&](const std::vector<std::string>& steps) {
    setRecipe(steps);
    settle();
    std::string names;
    for (Index c = 0; c < viewer().info().shape.c; ++c)
      names += viewer().view().styleOf(viewer().info(), c).name +
               (viewer().view().hides(viewer().info(), c) ? "-" : "+");
    return names;
  };
  EXPECT_EQ(names_after({"crop c=1:3"}), "B-C+");
  EXPECT_EQ(names_after({"crop c=2"}), "C+");
  EXPECT_EQ(names_after({"crop c=1", "merge-channels with=source:0"}), "B-Channel 1+");
  EXPECT_EQ(names_after({}), "A+B-C+");
}

TEST_F(Figures, AChannelIsRenamedAndRecoloured) {
  const auto stack = showDimStack({.c = 2, .y = 9, .x = 11});
  const auto value = [&](Index y, Index x) { return stack->volume().at(0, y, x) / 2; };
  auto& list = find<QListWidget>("channels");
  list.item(1)->setText(" DAPI ");
  EXPECT_EQ(list.item(1)->text(), "DAPI");
  EXPECT_EQ(viewer().view().styleOf(viewer().info(), 1).name, "DAPI");
  list.item(1)->setText("");
  EXPECT_EQ(list.item(1)->text(), "Channel 1");

  command("Show Only This Channel");
  command("Colour of Channel");
  find<QColorDialog>("channel-colour").setCurrentColor({255, 0, 255});
  find<QColorDialog>("channel-colour").accept();
  EXPECT_TRUE(shows({9, 11, [&](Index y, Index x) { return std::array{value(y, x), 0.0, value(y, x)}; }}));

  std::ofstream(folder() / "bad.lut") << "no colours";
  command("Load an ImageJ LUT");
  chooseFile(folder() / "bad.lut");
  EXPECT_THAT(textOf("colour-failure"), HasSubstr("bad.lut: is not an ImageJ colour map"));
  std::ofstream good(folder() / "good.lut");
  for (int entry = 0; entry < 256; ++entry) good << "200 " << 255 - entry << " " << entry << "\n";
  good.close();
  command("Load an ImageJ LUT");
  chooseFile(folder() / "good.lut");
  EXPECT_TRUE(shows({9, 11, [&](Index y, Index x) {
                       return std::array{200.0, 255 - value(y, x), value(y, x)};
                     }}));
  EXPECT_FALSE(isShown("colour-failure"));
}

}  // namespace
}  // namespace lamina::testing
