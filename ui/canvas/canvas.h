#pragma once

#include <QTimer>
#include <QWidget>
#include <chrono>
#include <memory>

#include "ops/backend.h"
#include "ui/canvas/display_path.h"
#include "ui/canvas/drawing.h"
#include "ui/canvas/gl_surface_pool.h"

namespace lamina::ui {

class Refiner;

/// When a picture was begun, and when it was ready for the display.
struct DrawTime {
  std::chrono::steady_clock::time_point start{};
  std::chrono::steady_clock::time_point end{};
};

/// Shows drawings of one back end's blocks, by the best path that works. It paints them itself, without
/// OpenGL, unless interop works; then a GlSurface lies over it. Input comes here either way.
class Canvas : public QWidget {
  Q_OBJECT

 public:
  /// Without `surfaces`, which have to outlive this, interop is not tried.
  Canvas(GlSurfacePool* surfaces, QWidget* parent);
  ~Canvas() override;

  DisplayPath path() const { return path_; }
  /// Why a GPU's pictures are copied.
  const QString& whyNoInterop() const { return why_no_interop_; }
  /// Nothing waits to be drawn.
  bool upToDate() const { return !outdated_ && !draw_again_.isActive(); }
  /// Makes each picture wait for OpenGL to finish, so that its DrawTime covers the work of the GPU.
  void setTimed(bool timed) { timed_ = timed; }
  QSize deviceSize() const { return size() * devicePixelRatioF(); }
  /// A point of the widget, in device pixels from the canvas's corner.
  QPointF toDevice(const QPointF& point) const;

 signals:
  void pathChanged();
  /// Voxels have been drawn.
  void painted(const lamina::ui::DrawTime& time);
  void deviceFailed(const QString& reason);

 protected:
  /// What to show now, in deviceSize() pixels.
  virtual Drawing compose() const = 0;

  /// Whose blocks compose() gives from now on. May be null.
  void setBackend(const std::shared_ptr<Backend>& backend);
  /// Draws soon, if compose() now gives other pixels.
  void refresh();
  /// As Presenter::readValue, but empty if the GPU fails.
  std::string readValue(const Block& block, Index y, Index x);

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void redraw();
  void startInterop();
  void stopInterop();
  void setPath(DisplayPath path);
  void drawThroughInterop();
  /// Says whether they are in full detail.
  bool paintPanes(QPainter& painter, const std::vector<Pane>& panes);
  void finishDrawing(Drawing drawing, const DrawTime& time);
  void reportFailure(const std::exception& error);

  GlSurfacePool* const surfaces_;
  std::shared_ptr<Backend> backend_;
  /// Null after the GPU has failed.
  std::unique_ptr<Presenter> presenter_;
  /// Only while the CPU shows a volume.
  std::unique_ptr<Refiner> refiner_;
  DisplayPath path_ = DisplayPath::Cpu;
  QString why_no_interop_;
  /// Empty without interop.
  GlSurfacePool::Cover cover_;
  QTimer draw_soon_;
  QTimer draw_again_;
  std::vector<std::uint32_t> pixels_;
  /// What is on the screen.
  Drawing drawn_;
  bool outdated_ = true;
  bool timed_ = false;
};

}  // namespace lamina::ui
