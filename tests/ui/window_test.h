#pragma once

#include <gmock/gmock.h>

#include <QImage>
#include <QWidget>

#include "tests/support/environment.h"
#include "tests/ui/stand_ins.h"
#include "ui/main_window.h"

namespace lamina::testing {

/// What a slice should look like.
struct Look {
  Index height = 0;
  Index width = 0;
  /// Red, green and blue, unrounded.
  std::function<std::array<double, 3>(Index y, Index x)> colour{};
};

/// `value` in grey, from black at range.low to white at range.high.
Look greyLook(const Shape& shape, Interval range, const std::function<double(Index y, Index x)>& value);
/// A slice of a volume that is shown from 0 to 255.
Look greyLook(const Volume& volume, Index z);

/// Random uint8 voxels, with a display range that shows each value as that grey.
std::shared_ptr<HookedSource> byteStack(const Shape& shape, const Calibration& calibration = {});

/// The real window on the display, worked through its mouse and keyboard and read back from the screen.
class WindowTest : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;
  void openWindow(bool try_interop = true, std::optional<Index> budget_bytes = {});

  ui::MainWindow& window() const { return *window_; }
  ui::Viewer& viewer() const { return window_->viewer(); }
  const Recipe& recipe() const { return window_->document().recipe(); }
  const TemporaryFolder& folder() const { return folder_; }
  /// It is opened at the end of the test.
  Gate& gate() { return gate_; }

  /// Saves a new byteStack() in the test's folder.
  Volume makeFile(const std::string& name, const Shape& shape) const;
  /// Each source is a series. It does not wait.
  void show(const std::vector<std::shared_ptr<const io::Source>>& sources);
  void setRecipe(const std::vector<std::string>& steps);
  /// Handles events until `done`, and says whether that came about in time.
  static bool eventually(const std::function<bool()>& done);
  /// Waits until the window is at rest.
  void settle() const;

  /// The visible widget at a path of object names, such as "step-0/sigma/value". Throws if none appears.
  template <class Widget = QWidget>
  Widget& find(const QString& path) const {
    return static_cast<Widget&>(
        findWidget(path, [](QWidget* widget) { return dynamic_cast<Widget*>(widget) != nullptr; }));
  }
  bool isShown(const QString& path) const;
  /// Of a label or a field.
  std::string textOf(const QString& path) const;

  void press(int key, Qt::KeyboardModifiers modifiers = {}) const;
  void hold(int key, bool down) const;
  void click(const QString& path) const;
  void clickAt(const QWidget& widget, QPoint at, Qt::KeyboardModifiers modifiers = {}) const;
  void moveMouse(const QWidget& widget, QPoint to) const;
  /// In several moves. `to` may be outside the widget.
  void drag(const QWidget& widget, QPoint from, QPoint to) const;
  void turnWheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers = {}) const;
  /// Replaces what is in a field.
  void typeInto(const QString& path, const QString& text) const;
  /// As typeInto(), then Enter.
  void enter(const QString& path, const QString& text) const;
  /// Picks the entry of a drop-down list that begins with `text`.
  void pick(const QString& path, const QString& text) const;
  /// Triggers a menu entry, by its text.
  void command(const QString& text) const;
  /// Answers the file dialog that is open.
  void chooseFile(const std::filesystem::path& path) const;
  void drop(const std::vector<std::filesystem::path>& paths) const;

  /// Waits for a picture on the clipboard. Null if none comes.
  static QImage copiedPicture();
  /// The canvas as the screen shows it, in device pixels.
  QImage canvas() const;
  /// The part of canvas() that is not background.
  static QRect sliceIn(const QImage& canvas);
  /// Whether the screen comes to show the whole slice like this, to within a grey level.
  ::testing::AssertionResult shows(const Look& look) const;

 private:
  QWidget& findWidget(const QString& path, const std::function<bool(QWidget*)>& suits) const;

  TemporaryFolder folder_;
  Gate gate_;
  std::unique_ptr<ui::MainWindow> window_;
  int datasets_ = 0;
};

}  // namespace lamina::testing
