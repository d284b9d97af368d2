#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/orientation.h"
#include "core/stack_info.h"
#include "ops/block.h"
#include "ops/ray_mode.h"

namespace lamina {

/// Which part of a slice a picture shows. Voxel (y, x) covers the square from there to (y + 1, x + 1).
struct Viewport {
  /// The size of the picture, in device pixels.
  int width = 0;
  int height = 0;
  /// The point of the slice at the picture's top left corner.
  double left = 0;
  double top = 0;
  /// Device pixels per column. Below 1, a pixel is the mean of the colours that it covers.
  double zoom = 1;
  /// How many times a voxel is as high as it is wide. It is negative where y runs upward.
  double stretch = 1;

  /// Device pixels per row, with the sign of `stretch`.
  constexpr double zoomDown() const { return zoom * stretch; }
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
  /// Only for a volume: what the kernel FindBrickRanges makes of `block`.
  Block bricks{};
};

/// How objects are painted over what lies below them.
struct Marking {
  /// Opacities, from 0 to 255. The outline is the rim of an object, and lies within it.
  int fill = 255;
  int outline = 255;
  /// In device pixels.
  int outline_width = 1;
  /// For a mask, in which all that is not 0 is one object. Without it, each label has a colour of its own.
  std::optional<Rgb> colour{};

  bool operator==(const Marking&) const = default;
};

/// A mask or labels. 0 and NaN are no object.
struct ObjectLayer {
  /// As that of a Layer.
  Block block{};
  Marking marking{};
  Block bricks{};
};

enum class Emphasis : std::uint8_t {
  Normal,
  /// A white outline of twice the width, whatever the opacities.
  Selected,
  /// Only a thin outline.
  Faint
};

/// How one label differs from the rest.
struct LabelStyle {
  std::uint32_t label = 0;
  Rgb colour{};
  Emphasis emphasis = Emphasis::Normal;
};

/// In order of `label`.
using LabelStyles = std::vector<LabelStyle>;

/// Parallel rays through a volume. Lengths are in the unit of `sides`, and so is the scene's viewport, whose
/// point (0, 0) lies over `centre`. Points are in voxels, with the middle of each at its whole numbers.
struct Rays {
  RayMode mode = RayMode::Maximum;
  Basis basis{};
  Vector sides{1, 1, 1};
  Vector centre{};
  /// Nothing outside is drawn.
  Zyx<Interval> clip{};
  /// For even steps through a layer's range, the opacity of so much of it as is `opacity_depth` deep.
  std::array<float, 256> opacities{};
  double opacity_depth = 1;
  /// Of the surface, from 0 to 1 through each layer's range.
  double level = 0.5;

  bool operator==(const Rays&) const = default;
};

/// A straight line with round ends, in device pixels from the picture's top left corner.
struct Stroke {
  float from_x = 0;
  float from_y = 0;
  float to_x = 0;
  float to_y = 0;
  float width = 1;
  Rgb colour{};
  std::uint8_t opacity = 255;

  bool operator==(const Stroke&) const = default;
};

/// A picture to draw. The colours of its layers add up, and objects are painted over the sum, or over black.
/// Where there is neither, the background shows.
struct Scene {
  Viewport viewport{};
  std::vector<Layer> layers{};
  Rgb background{};
  std::vector<ObjectLayer> objects{};
  /// May be null. A GPU is sent them again only when the pointer changes.
  std::shared_ptr<const LabelStyles> styles{};
  /// With these, the blocks are whole volumes of one size. Layers have a kernel type, and objects that or
  /// uint32.
  std::optional<Rays> rays{};
  /// Over all else.
  std::vector<Stroke> strokes{};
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
