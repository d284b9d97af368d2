#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QWindow>
#include <functional>
#include <memory>

#include "ui/canvas/drawing.h"

namespace lamina::ui {

class InteropRenderer;

/// A native OpenGL window to lay over a canvas. Input passes through it to the canvas.
///
/// A QOpenGLWidget would make Qt create the main window anew, and compose all of it for every picture.
class GlSurface : public QWindow {
 public:
  /// `exposed` is called when it needs to be drawn. Throws Error, with the reason, if OpenGL does not start
  /// or cannot share a texture with `presenter`, which must outlive this.
  GlSurface(Presenter& presenter, QSize device_size, std::function<void()> exposed);
  ~GlSurface() override;

  /// Only while it is exposed. Throws Error if OpenGL fails, and DeviceError.
  void draw(const Drawing& drawing);
  /// Waits until the GPU has done the drawing.
  void finish();
  /// Puts the drawing on the screen.
  void present();

 protected:
  void exposeEvent(QExposeEvent* event) override;

 private:
  void updateOverlay(const Overlay& overlay, QSize device_size);

  std::function<void()> exposed_;
  QOpenGLContext context_;
  /// For the work before the native window is there, and after it has gone.
  QOffscreenSurface offscreen_;
  std::unique_ptr<InteropRenderer> renderer_;
  Overlay overlay_;
  QSize overlay_size_;
};

}  // namespace lamina::ui
