#pragma once

#include <QOpenGLBuffer>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QRect>
#include <span>

#include "ui/canvas/drawing.h"

class QImage;

namespace lamina::ui {

/// Draws scenes into the bound framebuffer, through a texture that a presenter fills in place.
/// Its own OpenGL context must be current for every call, or for the destructor none if that is lost. Sizes
/// are in device pixels.
class InteropRenderer : private QOpenGLFunctions {
 public:
  /// Throws Error, with the reason, if OpenGL cannot run its shader.
  InteropRenderer();
  ~InteropRenderer();
  InteropRenderer(const InteropRenderer&) = delete;
  InteropRenderer& operator=(const InteropRenderer&) = delete;

  /// Throws Error, with the reason, if OpenGL and the presenter cannot share a texture.
  void attach(Presenter& presenter, QSize size);
  /// Lets go of the presenter, and frees the pixels of the textures.
  void detach();

  /// What draw() lays over the panes: premultiplied ARGB, or a null image for nothing.
  void setOverlay(const QImage& image);
  /// Does not wait for the GPU. Throws as attach() does when the texture has to grow, and DeviceError.
  void draw(std::span<const Pane> panes, QSize framebuffer, Rgb background);

 private:
  /// A texture name, deleted with this.
  struct Texture {
    explicit Texture(QOpenGLFunctions& functions);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    void allocate(QSize new_size, const void* pixels);
    /// To one pixel. It does not throw, since a canvas that is being destroyed comes here.
    void shrink();

    QOpenGLFunctions& gl;
    GLuint name = 0;
    QSize size{0, 0};
  };

  void reserve(QSize size);
  void unshare();
  void drawCorner(const Texture& texture, const QRect& target, QSize framebuffer);

  Presenter* presenter_ = nullptr;
  QOpenGLShaderProgram program_;
  QOpenGLBuffer corners_;
  Texture picture_;
  Texture overlay_;
  bool shared_ = false;
  bool has_overlay_ = false;
};

}  // namespace lamina::ui
