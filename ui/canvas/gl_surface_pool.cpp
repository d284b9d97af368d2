#include "ui/canvas/gl_surface_pool.h"

#include "ui/canvas/gl_surface.h"

namespace lamina::ui {

GlSurfacePool::Cover GlSurfacePool::take(QWidget& canvas) {
  Cover cover;
  if (spare_.empty()) {
    cover.surface = new GlSurface;
    cover.widget.reset(QWidget::createWindowContainer(cover.surface, &home_));
    cover.widget->setAttribute(Qt::WA_TransparentForMouseEvents);
    cover.widget->setAcceptDrops(false);
  } else {
    cover = std::move(spare_.back());
    spare_.pop_back();
  }
  cover.widget->setParent(&canvas);
  return cover;
}

void GlSurfacePool::giveBack(Cover cover) {
  // Each takes some MiB that no budget counts.
  constexpr std::size_t kMostSpares = 4;
  cover.widget->hide();
  if (spare_.size() == kMostSpares || !cover.surface->detach()) return;
  cover.widget->setParent(&home_);
  spare_.push_back(std::move(cover));
}

}  // namespace lamina::ui
