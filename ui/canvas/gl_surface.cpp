#include "ui/canvas/gl_surface.h"

#include <QImage>
#include <QPainter>

#include "core/error.h"
#include "ui/canvas/gl_check.h"
#include "ui/canvas/interop_renderer.h"
#include "ui/theme/theme.h"

namespace lamina::ui {

GlSurface::GlSurface(Presenter& presenter, QSize device_size, std::function<void()> exposed)
    : exposed_(std::move(exposed)) {
  checkOpenGlCanBeTried();
  QSurfaceFormat format;
  // Waiting for the monitor would hold up the thread that takes the user's input.
  format.setSwapInterval(0);
  setSurfaceType(OpenGLSurface);
  setFormat(format);
  setFlag(Qt::WindowTransparentForInput);
  setFlag(Qt::WindowDoesNotAcceptFocus);

  context_.setFormat(format);
  if (!context_.create()) throw Error("OpenGL does not start on this display.");
  offscreen_.setFormat(context_.format());
  offscreen_.create();
  if (!context_.makeCurrent(&offscreen_)) throw Error("OpenGL cannot draw on this display.");
  try {
    renderer_ = std::make_unique<InteropRenderer>(presenter, device_size);
  } catch (const Error& error) {
    const auto* card = reinterpret_cast<const char*>(context_.functions()->glGetString(GL_RENDERER));
    const std::string reason =
        error.what() + std::string(" OpenGL runs on ") + (card != nullptr ? card : "nothing") + ".";
    context_.doneCurrent();
    throw Error(reason);
  }
}

GlSurface::~GlSurface() {
  // If the context is lost, the texture must still be detached. The rest must not reach another context.
  if (!context_.makeCurrent(&offscreen_)) {
    if (QOpenGLContext* other = QOpenGLContext::currentContext()) other->doneCurrent();
  }
  renderer_.reset();
  context_.doneCurrent();
}

void GlSurface::exposeEvent(QExposeEvent* /*event*/) {
  if (isExposed()) exposed_();
}

void GlSurface::draw(const Drawing& drawing) {
  if (!context_.makeCurrent(this)) throw Error("OpenGL cannot draw in this window.");
  const QSize device_size = size() * devicePixelRatio();
  updateOverlay(drawing.overlay, device_size);
  renderer_->draw(drawing.panes, device_size, theme::kCanvasRgb);
}

void GlSurface::finish() {
  context_.functions()->glFinish();
}

void GlSurface::present() {
  context_.swapBuffers(this);
}

void GlSurface::updateOverlay(const Overlay& overlay, QSize device_size) {
  if (overlay == overlay_ && device_size == overlay_size_) return;
  overlay_ = overlay;
  overlay_size_ = device_size;
  QImage image;
  if (overlay != Overlay{}) {
    image = QImage(device_size, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(devicePixelRatio());
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paintOverlay(painter, overlay, size());
  }
  renderer_->setOverlay(image);
}

}  // namespace lamina::ui
