#pragma once

#include <QWidget>
#include <memory>
#include <vector>

namespace lamina::ui {

class GlSurface;

/// Keeps the surfaces of closed tabs for the next ones. NVIDIA's GLX takes tens of milliseconds to set one
/// up, and leaks about 17 KiB when it ends.
class GlSurfacePool {
 public:
  /// A surface, and the widget that owns it and gives it a place in the window.
  struct Cover {
    std::unique_ptr<QWidget> widget{};
    GlSurface* surface = nullptr;
  };

  /// The spare ones are hidden children of `home`, which is in the canvases' window and outlives this.
  explicit GlSurfacePool(QWidget& home) : home_(home) {}

  /// A hidden child of `canvas`, with no presenter. Throws Error if OpenGL does not start.
  Cover take(QWidget& canvas);
  void giveBack(Cover cover);

 private:
  QWidget& home_;
  std::vector<Cover> spare_;
};

}  // namespace lamina::ui
