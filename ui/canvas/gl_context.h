#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace lamina::ui {

/// The one OpenGL context of a window's canvases.
class GlContext : public QOpenGLContext {
 public:
  /// Of the context and of the windows that it draws in.
  static QSurfaceFormat wantedFormat();

  /// Throws Error if OpenGL does not start.
  GlContext();

  /// For the work before a native window is there, and after it has gone. Says whether it could.
  bool makeCurrentOffscreen() { return makeCurrent(&offscreen_); }

 private:
  QOffscreenSurface offscreen_;
};

}  // namespace lamina::ui
