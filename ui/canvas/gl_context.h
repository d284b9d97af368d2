#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

class QWindow;

namespace lamina::ui {

/// The OpenGL context of one window. It is bound to nothing else while that window exists, since NVIDIA's GLX
/// leaks about 6 KiB whenever a context is moved from one.
class GlContext : public QOpenGLContext {
 public:
  /// Sets `window` up for OpenGL. Throws Error if that does not start.
  explicit GlContext(QWindow& window);

  /// Makes it current, also before the native window is there and after it has gone. If it is lost, this is
  /// false and no context is current, so that the calls of a clean-up reach no other.
  bool enter();

 private:
  QWindow& window_;
  QOffscreenSurface offscreen_;
};

}  // namespace lamina::ui
