#include "tests/ui/window_test.h"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDeadlineTimer>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QScreen>

#include "core/text.h"
#include "io/save.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/theme/theme.h"

namespace lamina::testing {
namespace {

QWidget* visibleAt(const QWidget& root, const QStringList& names,
                   const std::function<bool(QWidget*)>& suits) {
  for (QWidget* widget : root.findChildren<QWidget*>(names.front())) {
    if (!widget->isVisible()) continue;
    if (names.size() == 1 && suits(widget)) return widget;
    if (QWidget* found = names.size() > 1 ? visibleAt(*widget, names.mid(1), suits) : nullptr) return found;
  }
  return nullptr;
}

void sendMouse(QTest::MouseAction action, const QWidget& widget, QPoint at,
               Qt::KeyboardModifiers modifiers = {}) {
  QTest::mouseEvent(action, widget.window()->windowHandle(),
                    action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton, modifiers,
                    widget.mapTo(widget.window(), at));
}

/// Empty if it agrees. At a whole zoom every pixel counts, and otherwise the middle of each voxel.
std::string mismatchOf(const QImage& slice, const Look& look) {
  const double zoom = static_cast<double>(slice.width()) / static_cast<double>(look.width);
  if (zoom < 1 || std::abs(slice.height() - zoom * look.height) > 1.0 + 1.0 * look.height / look.width) {
    return concat("The slice takes ", slice.width(), " x ", slice.height(), " pixels.");
  }
  const bool whole = slice.width() % look.width == 0 && slice.height() == zoom * look.height;
  const int samples = whole ? static_cast<int>(zoom) : 1;
  for (Index row = 0; row < look.height * samples; ++row) {
    for (Index column = 0; column < look.width * samples; ++column) {
      const QRgb pixel =
          slice.pixel(static_cast<int>((column + 0.5) * slice.width() / (look.width * samples)),
                      static_cast<int>((row + 0.5) * slice.height() / (look.height * samples)));
      const auto [red, green, blue] = look.colour(row / samples, column / samples);
      if (std::max({std::abs(qRed(pixel) - red), std::abs(qGreen(pixel) - green),
                    std::abs(qBlue(pixel) - blue)}) > 1) {
        return concat("Voxel y ", row / samples, ", x ", column / samples, " is ", qRed(pixel), ",",
                      qGreen(pixel), ",", qBlue(pixel), ", not ", red, ",", green, ",", blue, ".");
      }
    }
  }
  return {};
}

}  // namespace

Look greyLook(const Shape& shape, Interval range, const std::function<double(Index, Index)>& value) {
  return {shape.y, shape.x, [range, value](Index y, Index x) {
            const double fraction = (value(y, x) - range.low) / (range.high - range.low);
            const double grey = std::isnan(fraction) ? 0 : 255 * std::clamp(fraction, 0.0, 1.0);
            return std::array{grey, grey, grey};
          }};
}

Look greyLook(const Volume& volume, Index z) {
  return greyLook({.y = volume.box().y.size(), .x = volume.box().x.size()}, {0, 255},
                  [volume, z](Index y, Index x) { return volume.at(z, y, x); });
}

std::shared_ptr<HookedSource> byteStack(const Shape& shape, const Calibration& calibration) {
  StackInfo info{.shape = shape, .calibration = calibration};
  info.channels.assign(shape.c, {.display_range = Interval{0, 255}});
  return std::make_shared<HookedSource>(info, shape.voxels());
}

void WindowTest::SetUp() {
  openWindow();
}

void WindowTest::TearDown() {
  gate_.open();
  window_.reset();
}

void WindowTest::openWindow(bool try_interop, std::optional<Index> budget_bytes) {
  ui::keepSettingsIn(ui::textOfPath(folder_ / "settings"));
  window_.reset();
  window_ = std::make_unique<ui::MainWindow>(
      preview::Options{[] { return cpu::makeBackend(); }, budget_bytes}, try_interop);
  window_->setGeometry(0, 0, 900, 700);
  window_->show();
  window_->activateWindow();
  ASSERT_TRUE(
      eventually([this] { return window_->isActiveWindow() && window_->windowHandle()->isExposed(); }));
}

Volume WindowTest::makeFile(const std::string& name, const Shape& shape) const {
  const auto source = byteStack(shape, {.spacing = {2, 0.5, 0.5}, .unit = Unit::Micrometre});
  io::save(folder() / name, source->info(), [&](Index /*t*/, Index /*c*/, const PlaneVisitor& visit) {
    for (Index z = 0; z < shape.z; ++z) visit(z, source->volume().plane(z));
  });
  return source->volume();
}

void WindowTest::show(const std::vector<std::shared_ptr<const io::Source>>& sources) {
  io::Dataset dataset{.name = "stack", .identity = concat(++datasets_)};
  for (const auto& source : sources)
    dataset.series.push_back({concat("part ", dataset.series.size()), source});
  viewer().setDataset(std::make_shared<io::Dataset>(dataset));
}

void WindowTest::setRecipe(const std::vector<std::string>& steps) {
  Recipe recipe;
  for (const std::string& step : steps) recipe.steps.push_back(parseStep(step));
  window_->document().reset(recipe);
}

bool WindowTest::eventually(const std::function<bool()>& done) {
  const QDeadlineTimer deadline(std::chrono::seconds(20));
  QTimer heartbeat;
  heartbeat.start(10);
  QApplication::processEvents();
  while (!done()) {
    if (deadline.hasExpired()) return false;
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
  return true;
}

void WindowTest::settle() const {
  if (!eventually([this] { return window_->idle(); }))
    throw std::runtime_error("The window does not come to rest.");
}

QWidget& WindowTest::findWidget(const QString& path, const std::function<bool(QWidget*)>& suits) const {
  QWidget* found = nullptr;
  eventually([&] { return (found = visibleAt(*window_, path.split('/'), suits)) != nullptr; });
  if (found == nullptr) throw std::runtime_error("The window does not show " + path.toStdString());
  return *found;
}

bool WindowTest::isShown(const QString& path) const {
  return visibleAt(*window_, path.split('/'), [](QWidget*) { return true; }) != nullptr;
}

std::string WindowTest::textOf(const QString& path) const {
  return findWidget(path, [](QWidget* widget) { return widget->property("text").isValid(); })
      .property("text")
      .toString()
      .toStdString();
}

void WindowTest::press(int key, Qt::KeyboardModifiers modifiers) const {
  // Without a window manager, nothing gives the keyboard back after a dialog.
  if (QApplication::activeModalWidget() == nullptr && QApplication::activePopupWidget() == nullptr) {
    window_->activateWindow();
    eventually([this] { return window_->isActiveWindow(); });
  }
  QTest::keyClick(window_->windowHandle(), static_cast<Qt::Key>(key), modifiers);
}

void WindowTest::hold(int key, bool down) const {
  QTest::keyEvent(down ? QTest::Press : QTest::Release, window_->windowHandle(), static_cast<Qt::Key>(key));
}

void WindowTest::click(const QString& path) const {
  const QWidget& widget = find(path);
  QApplication::processEvents();
  sendMouse(QTest::MouseClick, widget, widget.rect().center());
}

void WindowTest::clickAt(const QWidget& widget, QPoint at, Qt::KeyboardModifiers modifiers) const {
  sendMouse(QTest::MouseClick, widget, at, modifiers);
}

void WindowTest::moveMouse(const QWidget& widget, QPoint to) const {
  sendMouse(QTest::MouseMove, widget, to);
}

void WindowTest::drag(const QWidget& widget, QPoint from, QPoint to) const {
  const QPoint origin = widget.mapTo(window_.get(), QPoint());
  sendMouse(QTest::MousePress, *window_, origin + from);
  for (int part = 1; part <= 5; ++part) moveMouse(*window_, origin + from + (to - from) * (part / 5.0));
  sendMouse(QTest::MouseRelease, *window_, origin + to);
}

void WindowTest::turnWheel(QPoint at, int notches, Qt::KeyboardModifiers modifiers) const {
  QWidget& view = window_->sliceView();
  QWheelEvent event(at, view.mapToGlobal(at), {}, {0, 120 * notches}, {}, modifiers, Qt::NoScrollPhase,
                    false);
  QApplication::sendEvent(&view, &event);
}

void WindowTest::typeInto(const QString& path, const QString& text) const {
  QWidget& field = findWidget(path, [](QWidget* widget) { return widget->property("text").isValid(); });
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&field, text);
}

void WindowTest::enter(const QString& path, const QString& text) const {
  typeInto(path, text);
  QTest::keyClick(&find<QLineEdit>(path), Qt::Key_Return);
}

void WindowTest::pick(const QString& path, const QString& text) const {
  auto& list = find<QComboBox>(path);
  const int index = list.findText(text, Qt::MatchStartsWith);
  ASSERT_GE(index, 0) << text.toStdString();
  while (list.currentIndex() != index)
    QTest::keyClick(&list, list.currentIndex() < index ? Qt::Key_Down : Qt::Key_Up);
}

void WindowTest::command(const QString& text) const {
  for (QAction* action : window_->page().findChildren<QAction*>() + window_->findChildren<QAction*>()) {
    if (action->iconText().remove("…") == text && action->isEnabled()) return action->trigger();
  }
  throw std::runtime_error("No command is offered as " + text.toStdString());
}

void WindowTest::chooseFile(const std::filesystem::path& path) const {
  auto& name = find<QLineEdit>("fileNameEdit");
  name.setText(ui::textOfPath(path));
  QTest::keyClick(&name, Qt::Key_Return);
}

void WindowTest::drop(const std::vector<std::filesystem::path>& paths) const {
  QList<QUrl> urls;
  for (const std::filesystem::path& path : paths) urls << QUrl::fromLocalFile(ui::textOfPath(path));
  QMimeData data;
  data.setUrls(urls);
  const QPoint at = window_->sliceView().mapTo(window_.get(), QPoint(50, 50));
  QDragEnterEvent arrival(at, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent landing(at, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window_->windowHandle(), &arrival);
  QApplication::sendEvent(window_->windowHandle(), &landing);
  QApplication::processEvents();
}

QImage WindowTest::copiedPicture() {
  eventually([] { return !QApplication::clipboard()->image().isNull(); });
  return QApplication::clipboard()->image();
}

QImage WindowTest::canvas() const {
  const ui::SliceView& view = window_->sliceView();
  const QImage all = window_->screen()->grabWindow(window_->winId()).toImage();
  return all.copy({view.mapTo(window_.get(), QPoint()) * view.devicePixelRatioF(), view.deviceSize()});
}

QRect WindowTest::sliceIn(const QImage& canvas) {
  // At a fractional scale, the outermost pixels may be shared with a neighbour.
  constexpr int kEdge = 2;
  const QRgb background = ui::theme::kCanvas.rgb() & RGB_MASK;
  QRect slice;
  for (int y = kEdge; y < canvas.height() - kEdge; ++y) {
    const auto* row = reinterpret_cast<const QRgb*>(canvas.constScanLine(y));
    int first = kEdge;
    int last = canvas.width() - kEdge - 1;
    while (first <= last && (row[first] & RGB_MASK) == background) ++first;
    while (first <= last && (row[last] & RGB_MASK) == background) --last;
    if (first <= last) slice |= QRect(first, y, last - first + 1, 1);
  }
  return slice;
}

::testing::AssertionResult WindowTest::shows(const Look& look) const {
  std::string mismatch = "The picture does not come.";
  const bool shown = eventually([&] {
    if (viewer().waiting() || !window_->sliceView().upToDate()) return false;
    const QImage image = canvas();
    mismatch = mismatchOf(image.copy(sliceIn(image)), look);
    return mismatch.empty();
  });
  return shown ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << mismatch;
}

}  // namespace lamina::testing

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  // Only the cases that need OpenGL are lost without a display.
  if (qEnvironmentVariableIsEmpty("DISPLAY")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Lamina tests");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  lamina::ui::theme::apply();
  return RUN_ALL_TESTS();
}
