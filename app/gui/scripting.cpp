#include "app/gui/scripting.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QPixmap>
#include <QScreen>
#include <iostream>

#include "core/text.h"

namespace lamina::gui {
namespace {

void traceEvent(const std::string& event) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  std::cerr << concat("trace ", QString::number(now.count(), 'f', 4).toStdString(), " ", event, "\n");
}

}  // namespace

void traceWindow(ui::MainWindow& window) {
  ui::SliceView& view = window.sliceView();
  view.setTimed(true);
  traceEvent("window");
  QObject::connect(&view, &ui::Canvas::pathChanged,
                   [&view] { traceEvent(concat("path ", ui::keyOf(view.path()))); });
  QObject::connect(&view, &ui::Canvas::painted, [&view, first = true](const ui::DrawTime& time) mutable {
    if (std::exchange(first, false)) traceEvent("first-slice");
    const std::chrono::duration<double, std::milli> taken = time.end - time.start;
    traceEvent(concat("draw ", ui::keyOf(view.path()), " ", view.deviceSize().width(), "x",
                      view.deviceSize().height(), " ", formatNumber(taken.count(), 3), " ms"));
  });
}

void runUntil(const ui::MainWindow& window, const std::function<bool()>& done) {
  QTimer heartbeat;
  heartbeat.start(20);
  while (!done()) {
    if (!window.isVisible()) throw Cancelled();
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
}

void saveScreenshot(ui::MainWindow& window, const QString& path) {
  // The display may be a little behind what it was sent.
  const QDeadlineTimer caught_up(200);
  runUntil(window, [&] { return caught_up.hasExpired() && window.idle(); });
  QPixmap picture = window.screen()->grabWindow(window.winId());
  // Wayland lets no program see the screen.
  if (picture.isNull()) picture = window.grab();
  if (!picture.save(path)) {
    throw Error(path.toStdString() +
                ": the screenshot cannot be saved. Name a .png file in a folder that exists.");
  }
}

}  // namespace lamina::gui
