#include "ui/canvas/gl_surface.h"

#include <QImage>
#include <QPainter>

#include "core/error.h"
#include "ui/canvas/interop_renderer.h"
#include "ui/theme/theme.h"

namespace lamina::ui {

GlSurface::GlSurface() {
  setFlag(Qt::WindowTransparentForInput);
  setFlag(Qt::WindowDoesNotAcceptFocus);
  if (!context_.enter()) throw Error("OpenGL cannot draw on this display.");
  renderer_ = std::make_unique<InteropRenderer>();
}

GlSurface::~GlSurface() {
  context_.enter();
  renderer_.reset();
  context_.doneCurrent();
}

void GlSurface::attach(Presenter& presenter, QSize device_size, std::function<void()> exposed) {
  if (!context_.enter()) throw Error("OpenGL cannot draw on this display.");
  try {
    renderer_->attach(presenter, device_size);
  } catch (const Error& error) {
    const auto* card = reinterpret_cast<const char*>(context_.functions()->glGetString(GL_RENDERER));
    throw Error(error.what() + std::string(" OpenGL runs on ") + (card != nullptr ? card : "nothing") + ".");
  }
  exposed_ = std::move(exposed);
}

bool GlSurface::detach() {
  exposed_ = nullptr;
  overlay_ = {};
  resize(1, 1);
  if (!context_.enter()) return false;
  renderer_->detach();
  context_.doneCurrent();
  return true;
}

void GlSurface::exposeEvent(QExposeEvent* /*event*/) {
  if (exposed_ && isExposed()) exposed_();
}

void GlSurface::draw(const Drawing& drawing) {
  if (!context_.enter()) throw Error("OpenGL cannot draw in this window.");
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
