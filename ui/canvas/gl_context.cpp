#include "ui/canvas/gl_context.h"

#include <QGuiApplication>
#include <QLibrary>
#include <QWindow>

#include "core/error.h"

namespace lamina::ui {
namespace {

/// Qt aborts on an X server that has GLX but, for want of a working driver, no configuration to draw with.
bool glxIsBroken() {
#if QT_CONFIG(xcb)
  const auto* x11 = qGuiApp->nativeInterface<QNativeInterface::QX11Application>();
  if (x11 == nullptr || x11->display() == nullptr) return false;
  const auto choose = reinterpret_cast<void* (*)(Display*, int, const int*, int*)>(
      QLibrary::resolve("GL", 1, "glXChooseFBConfig"));
  const auto screen_of = reinterpret_cast<int (*)(Display*)>(QLibrary::resolve("X11", 6, "XDefaultScreen"));
  const auto release = reinterpret_cast<int (*)(void*)>(QLibrary::resolve("X11", 6, "XFree"));
  if (choose == nullptr || screen_of == nullptr || release == nullptr) return false;
  const int no_demands = 0;
  int count = 0;
  if (void* configurations = choose(x11->display(), screen_of(x11->display()), &no_demands, &count)) {
    release(configurations);
  }
  return count == 0;
#else
  return false;
#endif
}

/// Throws Error where Qt would end the program rather than fail to make an OpenGL context.
void checkOpenGlCanBeTried() {
  const QString platform = QGuiApplication::platformName();
  if (platform == "offscreen" || platform == "minimal" || platform == "vnc") {
    throw Error("Qt's " + platform.toStdString() + " platform has no OpenGL.");
  }
  if (glxIsBroken()) throw Error("This display has no working OpenGL driver.");
}

}  // namespace

GlContext::GlContext(QWindow& window) : window_(window) {
  checkOpenGlCanBeTried();
  QSurfaceFormat wanted;
  // Waiting for the monitor would hold up the thread that takes the user's input.
  wanted.setSwapInterval(0);
  window_.setSurfaceType(QSurface::OpenGLSurface);
  window_.setFormat(wanted);
  setFormat(wanted);
  if (!create()) throw Error("OpenGL does not start on this display.");
  offscreen_.setFormat(format());
  offscreen_.create();
}

bool GlContext::enter() {
  if (window_.handle() != nullptr ? makeCurrent(&window_) : makeCurrent(&offscreen_)) return true;
  if (QOpenGLContext* other = currentContext()) other->doneCurrent();
  return false;
}

}  // namespace lamina::ui
