#include "ui/canvas/interop_renderer.h"

#include <QImage>
#include <QOpenGLContext>
#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace lamina::ui {
namespace {

// Row 0 of a texture is the top of the picture.
constexpr const char* kVertexShader = R"(
attribute highp vec2 corner;
uniform highp vec2 extent;
varying highp vec2 place;
void main() {
  place = corner * extent;
  gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
})";

constexpr const char* kFragmentShader = R"(
uniform sampler2D picture;
varying highp vec2 place;
void main() {
  gl_FragColor = texture2D(picture, place).bgra;
})";

constexpr GLuint kCornerAttribute = 0;

}  // namespace

InteropRenderer::Texture::Texture(QOpenGLFunctions& functions) : gl(functions) {
  gl.glGenTextures(1, &name);
  gl.glBindTexture(GL_TEXTURE_2D, name);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

InteropRenderer::Texture::~Texture() {
  gl.glDeleteTextures(1, &name);
}

void InteropRenderer::Texture::allocate(QSize new_size, const void* pixels) {
  // An older error is not this call's.
  gl.glGetError();
  gl.glBindTexture(GL_TEXTURE_2D, name);
  gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, new_size.width(), new_size.height(), 0, GL_RGBA,
                  GL_UNSIGNED_BYTE, pixels);
  gl.glBindTexture(GL_TEXTURE_2D, 0);
  if (const GLenum error = gl.glGetError(); error != GL_NO_ERROR) {
    throw Error(concat("OpenGL cannot make a texture of ", new_size.width(), " x ", new_size.height(),
                       " pixels (error ", error, ")."));
  }
  size = new_size;
}

void InteropRenderer::Texture::shrink() {
  gl.glBindTexture(GL_TEXTURE_2D, name);
  gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  size = {1, 1};
}

InteropRenderer::InteropRenderer()
    : QOpenGLFunctions(QOpenGLContext::currentContext()), picture_(*this), overlay_(*this) {
  program_.bindAttributeLocation("corner", kCornerAttribute);
  if (!program_.addShaderFromSourceCode(QOpenGLShader::Vertex, kVertexShader) ||
      !program_.addShaderFromSourceCode(QOpenGLShader::Fragment, kFragmentShader) || !program_.link() ||
      !corners_.create()) {
    throw Error("OpenGL cannot run a simple shader. " + program_.log().toStdString());
  }
  constexpr std::array<GLfloat, 8> kCorners = {0, 0, 1, 0, 0, 1, 1, 1};
  corners_.bind();
  corners_.allocate(kCorners.data(), sizeof(kCorners));
  corners_.release();
}

InteropRenderer::~InteropRenderer() {
  unshare();
}

void InteropRenderer::attach(Presenter& presenter, QSize size) {
  presenter_ = &presenter;
  reserve(size);
}

void InteropRenderer::detach() {
  unshare();
  presenter_ = nullptr;
  picture_.shrink();
  overlay_.shrink();
  has_overlay_ = false;
  // A driver holds on to the texture and the window's buffers of its last drawing, until the next.
  drawCorner(picture_, {0, 0, 1, 1}, {1, 1});
  glFinish();
}

void InteropRenderer::unshare() {
  if (std::exchange(shared_, false)) presenter_->detachTexture();
}

// Attaching is slow, so the texture only grows, and in large steps.
void InteropRenderer::reserve(QSize size) {
  if (shared_ && picture_.size.expandedTo(size) == picture_.size) return;
  const auto with_room = [](int pixels) { return static_cast<int>(roundUp(std::max(pixels, 1), 256)); };
  unshare();
  picture_.allocate(picture_.size.expandedTo({with_room(size.width()), with_room(size.height())}), nullptr);
  presenter_->attachTexture(picture_.name);
  shared_ = true;
}

void InteropRenderer::setOverlay(const QImage& image) {
  has_overlay_ = !image.isNull();
  if (has_overlay_) overlay_.allocate(image.size(), image.constBits());
}

void InteropRenderer::draw(std::span<const Pane> panes, QSize framebuffer, Rgb background) {
  // The presenter holds the last scene's slices until it draws another or is detached.
  if (!panes.empty()) {
    reserve(framebuffer);
  } else {
    unshare();
  }
  glDisable(GL_DITHER);
  glDisable(GL_BLEND);
  glClearColor(background.red / 255.0F, background.green / 255.0F, background.blue / 255.0F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  for (const Pane& pane : panes) {
    reserve(pane.area().size());
    presenter_->drawToTexture(pane.scene);
    drawCorner(picture_, pane.area(), framebuffer);
  }
  if (has_overlay_) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    drawCorner(overlay_, {QPoint(), overlay_.size}, framebuffer);
  }
}

void InteropRenderer::drawCorner(const Texture& texture, const QRect& target, QSize framebuffer) {
  glViewport(target.x(), framebuffer.height() - target.y() - target.height(), target.width(),
             target.height());
  program_.bind();
  program_.setUniformValue("extent", static_cast<GLfloat>(target.width()) / texture.size.width(),
                           static_cast<GLfloat>(target.height()) / texture.size.height());
  corners_.bind();
  glEnableVertexAttribArray(kCornerAttribute);
  glVertexAttribPointer(kCornerAttribute, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glBindTexture(GL_TEXTURE_2D, texture.name);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  // OpenGL must not touch the texture while the presenter has it.
  glBindTexture(GL_TEXTURE_2D, 0);
}

}  // namespace lamina::ui
