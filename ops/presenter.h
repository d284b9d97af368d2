#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/stack_info.h"
#include "ops/block.h"

namespace lamina {

/// Which part of a slice a picture shows. Voxel (y, x) covers the square from there to (y + 1, x + 1).
struct Viewport {
  /// The size of the picture, in device pixels.
  int width = 0;
  int height = 0;
  /// The point of the slice at the picture's top left corner.
  double left = 0;
  double top = 0;
  /// Device pixels per voxel.
  double zoom = 1;

  bool operator==(const Viewport&) const = default;
};

/// How values become colours.
struct Shading {
  /// The values that take the first and the last colour.
  Interval range{0, 1};
  double gamma = 1;
  ColourMap colours{};

  bool operator==(const Shading&) const = default;
};

/// One channel of a picture.
struct Layer {
  /// One slice, or a part of it, of any type. The work that writes it has finished.
  Block block{};
  Shading shading{};
};

/// A picture to draw. The colours of its layers add up, and where there is no layer the background shows.
struct Scene {
  Viewport viewport{};
  std::vector<Layer> layers{};
  Rgb background{};
};

/// Draws scenes from one back end's blocks. It belongs to one thread, and does not wait for the back end's
/// queue. A pixel is four bytes: blue, green, red and 255, as in QImage::Format_RGB32. The top row comes
/// first. Everything here throws DeviceError if the GPU fails.
class Presenter {
 public:
  Presenter() = default;
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;
  virtual ~Presenter() = default;

  /// Draws into viewport.width x viewport.height pixels on the host.
  virtual void draw(const Scene& scene, std::span<std::uint32_t> pixels) = 0;

  /// Makes a GL_RGBA8 texture of the current OpenGL context the target of drawToTexture(). Throws Error, with
  /// the reason, where the two cannot share memory; draw() still works then.
  virtual void attachTexture(unsigned texture) = 0;
  /// Call this with the context current, before the texture is resized or deleted.
  virtual void detachTexture() noexcept = 0;
  /// Draws into the corner of the texture at (0, 0). No pixel passes through the host, and OpenGL waits for
  /// the result by itself. The bytes are those of draw(), so a shader reads the texture as .bgra.
  virtual void drawToTexture(const Scene& scene) = 0;

  /// The exact value of a voxel within a block of one slice.
  virtual std::string readValue(const Block& block, Index y, Index x) = 0;
};

}  // namespace lamina
