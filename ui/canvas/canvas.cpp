#include "ui/canvas/canvas.h"

#include <QImage>
#include <QPaintEvent>
#include <QPainter>
#include <algorithm>
#include <utility>

#include "ui/canvas/gl_surface.h"
#include "ui/canvas/refiner.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// A coarse image is enlarged by its device pixel ratio, and gets its pane's strokes here.
void paintPane(QPainter& painter, const Pane& pane, const QImage& image) {
  // Undoing all of the painter's scaling puts each pixel of the image on one of the screen.
  const QTransform to_device = painter.deviceTransform();
  const QPoint corner = to_device.map(QPointF()).toPoint() + pane.corner;
  painter.save();
  painter.setWorldTransform(to_device.inverted());
  if (image.devicePixelRatio() == 1) {
    painter.drawImage(corner, image);
  } else {
    painter.translate(corner);
    painter.setClipRect(QRect(QPoint(), pane.area().size()));
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(QRectF({}, image.deviceIndependentSize()), image, image.rect());
    for (const Stroke& stroke : pane.scene.strokes) {
      const QColor colour(stroke.colour.red, stroke.colour.green, stroke.colour.blue, stroke.opacity);
      painter.setPen(QPen(colour, stroke.width, Qt::SolidLine, Qt::RoundCap));
      painter.drawLine(QLineF(stroke.from_x, stroke.from_y, stroke.to_x, stroke.to_y));
    }
  }
  painter.restore();
}

}  // namespace

Canvas::Canvas(GlSurfacePool* surfaces, QWidget* parent) : QWidget(parent), surfaces_(surfaces) {
  setAttribute(Qt::WA_OpaquePaintEvent);
  for (QTimer* timer : {&draw_soon_, &draw_again_}) {
    timer->setSingleShot(true);
    connect(timer, &QTimer::timeout, this, &Canvas::drawThroughInterop);
  }
  draw_again_.setInterval(50);
}

Canvas::~Canvas() {
  refiner_.reset();
  stopInterop();
}

// A widget's corner need not be on a device pixel, while its picture's is.
QPointF Canvas::toDevice(const QPointF& point) const {
  const double ratio = devicePixelRatioF();
  const QPointF corner = QPointF(mapTo(window(), QPoint())) * ratio;
  constexpr double kRoundingError = 1e-6;
  return point * ratio + corner - corner.toPoint() + QPointF(kRoundingError, kRoundingError);
}

void Canvas::setBackend(const std::shared_ptr<Backend>& backend) {
  if (backend == backend_) return;
  stopInterop();
  drawn_ = {};
  refiner_.reset();
  presenter_.reset();
  backend_ = backend;
  why_no_interop_.clear();
  if (!backend_) return redraw();
  try {
    presenter_ = backend_->makePresenter();
  } catch (const Error& error) {
    return reportFailure(error);
  }

  const bool on_gpu = backend_->name() != "cpu";
  if (on_gpu && surfaces_ != nullptr) {
    startInterop();
  } else if (on_gpu) {
    why_no_interop_ = tr("Chosen with LAMINA_DISPLAY=copy.");
  }
  setPath(cover_.surface != nullptr ? DisplayPath::Interop : on_gpu ? DisplayPath::Copy : DisplayPath::Cpu);
}

void Canvas::startInterop() {
  try {
    GlSurfacePool::Cover cover = surfaces_->take(*this);
    cover.surface->attach(*presenter_, deviceSize(), [this] {
      redraw();
      // A driver may learn of a window's new size only when it swaps buffers.
      draw_again_.start();
    });
    cover_ = std::move(cover);
  } catch (const Error& error) {
    why_no_interop_ = error.what();
    return;
  }
  cover_.widget->setGeometry(rect());
  cover_.widget->show();
}

void Canvas::stopInterop() {
  if (cover_.widget) surfaces_->giveBack(std::exchange(cover_, {}));
}

void Canvas::setPath(DisplayPath path) {
  path_ = path;
  redraw();
  emit pathChanged();
}

void Canvas::refresh() {
  const Drawing next = compose();
  if (samePixels(next, drawn_)) return;
  if (cover_.surface != nullptr || !sameLayout(next, drawn_)) return redraw();
  outdated_ = true;
  for (const Pane& pane : next.panes) {
    const QRectF area(QPointF(pane.corner) / devicePixelRatioF(),
                      QSizeF(pane.area().size()) / devicePixelRatioF());
    update(area.toAlignedRect().adjusted(-1, -1, 1, 1));
  }
}

void Canvas::redraw() {
  outdated_ = true;
  if (cover_.surface == nullptr) return update();
  if (!draw_soon_.isActive()) draw_soon_.start(0);
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  if (cover_.widget) {
    cover_.widget->setGeometry(rect());
    draw_again_.start();
  }
  redraw();
}

void Canvas::drawThroughInterop() {
  if (cover_.surface == nullptr || !cover_.surface->isExposed()) return;
  try {
    DrawTime time{std::chrono::steady_clock::now()};
    Drawing drawing = compose();
    cover_.surface->draw(drawing);
    if (timed_) cover_.surface->finish();
    time.end = std::chrono::steady_clock::now();
    cover_.surface->present();
    finishDrawing(std::move(drawing), time);
  } catch (const Error& error) {
    // If the GPU itself has failed, and not just the sharing, then the copy finds that out.
    why_no_interop_ = error.what();
    // Its OpenGL context may be lost, so it is not kept.
    cover_ = {};
    setPath(DisplayPath::Copy);
  }
}

void Canvas::paintEvent(QPaintEvent* event) {
  const auto start = std::chrono::steady_clock::now();
  QPainter painter(this);
  if (cover_.surface != nullptr) return painter.fillRect(rect(), theme::kCanvas);
  Drawing drawing = compose();
  if (!presenter_) drawing.panes.clear();
  QRegion background = event->region();
  for (const Pane& pane : drawing.panes) {
    // At another scale, a pane's edges are not on those of a region.
    if (devicePixelRatioF() == 1) background -= pane.area();
  }
  for (const QRect& part : background) painter.fillRect(part, theme::kCanvas);
  bool in_full = true;
  try {
    in_full = paintPanes(painter, drawing.panes);
  } catch (const Error& error) {
    return reportFailure(error);
  }
  paintOverlay(painter, drawing.overlay, size());
  finishDrawing(std::move(drawing), {start, std::chrono::steady_clock::now()});
  outdated_ = outdated_ || !in_full;
}

bool Canvas::paintPanes(QPainter& painter, const std::vector<Pane>& panes) {
  if (path_ == DisplayPath::Cpu &&
      std::ranges::any_of(panes, [](const Pane& pane) { return pane.scene.rays.has_value(); })) {
    if (!refiner_) {
      refiner_ = std::make_unique<Refiner>(*backend_, [this] {
        QMetaObject::invokeMethod(
            this, [this] { update(); }, Qt::QueuedConnection);
      });
    }
    const std::vector<QImage>& images = refiner_->picturesOf(panes);
    for (std::size_t i = 0; i < panes.size(); ++i) paintPane(painter, panes[i], images[i]);
    return !refiner_->isCoarse();
  }

  refiner_.reset();
  for (const Pane& pane : panes) {
    const Viewport& viewport = pane.scene.viewport;
    const std::size_t count = static_cast<std::size_t>(viewport.width) * viewport.height;
    pixels_.resize(std::max(count, pixels_.size()));
    presenter_->draw(pane.scene, std::span(pixels_).first(count));
    paintPane(painter, pane,
              QImage(reinterpret_cast<const uchar*>(pixels_.data()), viewport.width, viewport.height,
                     QImage::Format_RGB32));
  }
  return true;
}

void Canvas::finishDrawing(Drawing drawing, const DrawTime& time) {
  drawn_ = std::move(drawing);
  outdated_ = false;
  if (!drawn_.panes.empty()) emit painted(time);
}

std::string Canvas::readValue(const Block& block, Index y, Index x) {
  try {
    if (presenter_) return presenter_->readValue(block, y, x);
  } catch (const Error& error) {
    reportFailure(error);
  }
  return {};
}

void Canvas::reportFailure(const std::exception& error) {
  cover_ = {};
  presenter_.reset();
  // Not at once, since whoever hears of it changes what the caller is working on.
  QTimer::singleShot(0, this, [this, reason = QString(error.what())] { emit deviceFailed(reason); });
}

}  // namespace lamina::ui
