#pragma once

#include <QWindow>
#include <functional>
#include <memory>

#include "ui/canvas/drawing.h"
#include "ui/canvas/gl_context.h"

namespace lamina::ui {

class InteropRenderer;

/// A native OpenGL window to lay over a canvas. Input passes through it to the canvas.
///
/// A QOpenGLWidget would make Qt create the main window anew, and compose all of it for every picture.
class GlSurface : public QWindow {
 public:
  /// Throws Error, with the reason, if OpenGL does not start.
  GlSurface();
  ~GlSurface() override;

  /// Until detach(), it draws with `presenter`, and calls `exposed` when it needs to be drawn. Throws Error,
  /// with the reason, if OpenGL cannot share a texture with `presenter`.
  void attach(Presenter& presenter, QSize device_size, std::function<void()> exposed);
  /// Also frees its pixels, so hide it first. False if its context is lost: it then has to be deleted.
  [[nodiscard]] bool detach();

  /// Only while it is attached and exposed. Throws Error if OpenGL fails, and DeviceError.
  void draw(const Drawing& drawing);
  /// Waits until the GPU has done the drawing.
  void finish();
  /// Puts the drawing on the screen.
  void present();

 protected:
  void exposeEvent(QExposeEvent* event) override;

 private:
  void updateOverlay(const Overlay& overlay, QSize device_size);

  GlContext context_{*this};
  std::function<void()> exposed_;
  std::unique_ptr<InteropRenderer> renderer_;
  Overlay overlay_;
  QSize overlay_size_;
};

}  // namespace lamina::ui
