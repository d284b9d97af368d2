#pragma once

#include "ops/kernels/bricks.h"
#include "ops/shade.h"

// Ray casting, for both back ends. A ray takes its samples where it crosses the planes of voxels that face it
// most, and evenly between those if voxels are large on the screen. So along an axis it meets every voxel
// exactly. It skips the bricks that cannot change its colour, and ends when nothing behind can.
namespace lamina {

using RayPoint = Zyx<float>;

/// A whole volume and its bricks, through pointer tables in the memory of the back end that draws.
struct RayVoxels {
  std::byte* const* slices = nullptr;
  std::byte* const* brick_slices = nullptr;
  Index pitch_bytes = 0;
  Index brick_pitch_bytes = 0;
  /// The last voxel.
  Zyx<int> last{};
  SampleType type = SampleType::UInt8;

  /// The least and the greatest value.
  LAMINA_HD const float* rangeOf(const Zyx<int>& brick) const {
    return reinterpret_cast<const float*>(brick_slices[brick.z] + brick.y * brick_pitch_bytes) +
           2 * static_cast<Index>(brick.x);
  }

  /// The nearest point between the middles of the voxels.
  LAMINA_HD RayPoint inside(const RayPoint& at) const {
    return {held(at.z, static_cast<float>(last.z)), held(at.y, static_cast<float>(last.y)),
            held(at.x, static_cast<float>(last.x))};
  }

  LAMINA_HD float valueAt(const RayPoint& point) const {
    const RayPoint at = inside(point);
    if (type == SampleType::UInt16) return interpolate<std::uint16_t>(at);
    if (type == SampleType::UInt8) return interpolate<std::uint8_t>(at);
    return type == SampleType::Int16 ? interpolate<std::int16_t>(at) : interpolate<float>(at);
  }

  LAMINA_HD Zyx<int> voxelAt(const RayPoint& point) const {
    const RayPoint at = inside({point.z + 0.5F, point.y + 0.5F, point.x + 0.5F});
    return {static_cast<int>(at.z), static_cast<int>(at.y), static_cast<int>(at.x)};
  }

  LAMINA_HD std::uint64_t labelAt(const RayPoint& point) const {
    const Zyx<int> voxel = voxelAt(point);
    const std::byte* row = slices[voxel.z] + voxel.y * pitch_bytes;
    if (type == SampleType::UInt32) return reinterpret_cast<const std::uint32_t*>(row)[voxel.x];
    if (type == SampleType::UInt8) return reinterpret_cast<const std::uint8_t*>(row)[voxel.x];
    if (type == SampleType::Float32) return labelOfSample(reinterpret_cast<const float*>(row)[voxel.x]);
    return reinterpret_cast<const std::uint16_t*>(row)[voxel.x];
  }

  /// NaN gives 0.
  LAMINA_HD static float held(float value, float most) {
    return value > 0 ? (value < most ? value : most) : 0;
  }

 private:
  /// A neighbour without weight is not read, so the last voxel needs none, and NaN does not spread from it.
  template <class T>
  LAMINA_HD float interpolate(const RayPoint& at) const {
    const Zyx<int> voxel{static_cast<int>(at.z), static_cast<int>(at.y), static_cast<int>(at.x)};
    const RayPoint weight{at.z - static_cast<float>(voxel.z), at.y - static_cast<float>(voxel.y),
                          at.x - static_cast<float>(voxel.x)};
    const Index offset = voxel.y * pitch_bytes + voxel.x * static_cast<Index>(sizeof(T));
    const Index down = weight.y > 0 ? pitch_bytes : 0;
    const int right = weight.x > 0 ? 1 : 0;
    const auto mix = [](float from, float to, float share) { return from + share * (to - from); };
    const auto within = [&](const std::byte* slice) {
      const T* upper = reinterpret_cast<const T*>(slice + offset);
      const T* lower = reinterpret_cast<const T*>(slice + offset + down);
      return mix(mix(upper[0], upper[right], weight.x), mix(lower[0], lower[right], weight.x), weight.y);
    };
    if (weight.z == 0) return within(slices[voxel.z]);
    return mix(within(slices[voxel.z]), within(slices[voxel.z + 1]), weight.z);
  }
};

/// What one sample gives off, from 0 to 255, and the share of what is behind it that it lets through.
struct alignas(16) Glow {
  float red = 0;
  float green = 0;
  float blue = 0;
  float clear = 1;
};

struct RayLayer {
  RayVoxels voxels{};
  Contrast contrast{};
  /// The display range, and the value at the surface.
  float low = 0;
  float high = 0;
  float level = 0;
  /// From a value above `low` to its place in `glows`.
  float scale = 0;
  std::array<std::uint32_t, 256> colours{};
  std::array<Glow, 256> glows{};
  /// How many of the glows before each are not wholly clear.
  std::array<std::uint16_t, 257> visible_before{};

  LAMINA_HD int glowFor(float value) const {
    return static_cast<int>(RayVoxels::held((value - low) * scale + 0.5F, 255));
  }
};

struct RayObjects {
  RayVoxels voxels{};
  Marker marker{};
};

/// Its samples are at origin + k x RayCaster::step, for k from `first` up to `end`.
struct Ray {
  RayPoint origin{};
  int first = 0;
  int end = 0;
  /// The axis across which it enters the clipping box.
  int face = 0;
};

/// All that the rays of one picture share.
struct RayCaster {
  RayMode mode = RayMode::Maximum;
  /// In voxels: Ray::origin of the first pixel, and what it changes by.
  Vector origin{};
  Vector per_row{};
  Vector per_column{};
  RayPoint step{};
  /// How many steps a voxel takes, which is huge along an axis that the rays do not follow.
  RayPoint steps_per_voxel{};
  RayPoint clip_low{};
  RayPoint clip_high{};
  RayPoint sides{};
  /// Directions in space, of length 1: into the picture, towards the lamp, and halfway from that to the eye.
  RayPoint ahead{};
  RayPoint lamp{};
  RayPoint gleam{};
  std::uint32_t background = 0;
  const RayLayer* layers = nullptr;
  const RayObjects* objects = nullptr;
  int layer_count = 0;
  int object_count = 0;

  /// A kernel that has no objects to paint needs fewer registers without their code.
  template <bool kMayHaveObjects = true>
  LAMINA_HD std::uint32_t pixelAt(int row, int column) const {
    const Ray ray = rayThrough(row, column);
    if (ray.first >= ray.end) return background;
    std::uint32_t pixel = background;
    // Where the ray meets a surface of the image, in samples.
    float depth = kNoDepth;
    if (layer_count > 0) {
      pixel = mode == RayMode::Maximum       ? brightest(ray)
              : mode == RayMode::Translucent ? seenThrough(glowAlong(ray), background)
                                             : surface(ray, depth);
    }
    if constexpr (kMayHaveObjects) {
      for (int i = 0; i < object_count; ++i) pixel = paintFirstObject(pixel, ray, depth, objects[i]);
    }
    return pixel;
  }

 private:
  static constexpr int kBisections = 5;
  static constexpr float kNoDepth = 1e9F;
  /// With less light than this left, nothing behind can add half a grey level.
  static constexpr float kOpaque = 1.0F / 512;
  /// An object and the surface of the image that it was found in seldom coincide. So it shows in full from so
  /// many voxels behind that surface, and fades over as many again.
  static constexpr float kSkinVoxels = 2;

  LAMINA_HD static float dotOf(const RayPoint& first, const RayPoint& second) {
    return first.z * second.z + first.y * second.y + first.x * second.x;
  }

  LAMINA_HD static std::uint32_t pixelOf(float red, float green, float blue) {
    const auto byte = [](float value) {
      return static_cast<std::uint8_t>(RayVoxels::held(value + 0.5F, 255));
    };
    return packPixel({byte(red), byte(green), byte(blue)});
  }

  LAMINA_HD static float partOf(std::uint32_t pixel, int shift) {
    return static_cast<float>(pixel >> shift & 255);
  }

  LAMINA_HD RayPoint pointOn(const Ray& ray, float k) const {
    return {ray.origin.z + k * step.z, ray.origin.y + k * step.y, ray.origin.x + k * step.x};
  }

  LAMINA_HD Ray rayThrough(int row, int column) const {
    Ray ray;
    float enters = -1e9F;
    float leaves = 1e9F;
    const auto cross = [&](int axis) {
      const auto start = static_cast<float>(origin[axis] + per_row[axis] * row + per_column[axis] * column);
      ray.origin[axis] = start;
      if (step[axis] == 0) {
        if (start < clip_low[axis] || start >= clip_high[axis]) leaves = -1e9F;
        return;
      }
      const float front = ((step[axis] > 0 ? clip_low[axis] : clip_high[axis]) - start) / step[axis];
      const float back = ((step[axis] > 0 ? clip_high[axis] : clip_low[axis]) - start) / step[axis];
      if (front > enters) ray.face = axis;
      enters = front > enters ? front : enters;
      leaves = back < leaves ? back : leaves;
    };
    cross(0);
    cross(1);
    cross(2);
    if (enters < leaves) {
      ray.first = static_cast<int>(std::ceil(enters));
      ray.end = static_cast<int>(std::ceil(leaves));
    }
    return ray;
  }

  /// Shows `visit` the samples in the bricks that are `wanted`, until it gives true. Gives that sample, or
  /// else the ray's end.
  template <class Wanted, class Visit>
  LAMINA_HD int walk(const Ray& ray, const RayVoxels& voxels, const Wanted& wanted,
                     const Visit& visit) const {
    constexpr int kSide = FindBrickRanges::kSide;
    const auto brickOf = [](float at) { return static_cast<int>(static_cast<unsigned>(at) / kSide); };
    const auto stepsLeft = [](float at, int brick, float along, float per_voxel) {
      const float into = at - static_cast<float>(brick * kSide);
      return (along < 0 ? into : kSide - into) * per_voxel;
    };
    for (int k = ray.first; k < ray.end;) {
      const RayPoint at = voxels.inside(pointOn(ray, static_cast<float>(k)));
      const Zyx<int> brick{brickOf(at.z), brickOf(at.y), brickOf(at.x)};
      auto room = static_cast<float>(ray.end - 1 - k);
      room = RayVoxels::held(stepsLeft(at.z, brick.z, step.z, steps_per_voxel.z), room);
      room = RayVoxels::held(stepsLeft(at.y, brick.y, step.y, steps_per_voxel.y), room);
      room = RayVoxels::held(stepsLeft(at.x, brick.x, step.x, steps_per_voxel.x), room);
      const int beyond = k + static_cast<int>(room) + 1;
      if (wanted(brick)) {
        for (; k < beyond; ++k) {
          if (visit(pointOn(ray, static_cast<float>(k)))) return k;
        }
      }
      k = beyond;
    }
    return ray.end;
  }

  /// Where `holds` begins to be true, between sample `k`, where it is, and the one before.
  template <class Holds>
  LAMINA_HD float bisect(const Ray& ray, int k, const Holds& holds) const {
    auto within = static_cast<float>(k);
    float stride = k == ray.first ? 0 : 0.5F;
    for (int turn = 0; turn < kBisections; ++turn, stride /= 2) {
      if (holds(pointOn(ray, within - stride))) within -= stride;
    }
    return within;
  }

  LAMINA_HD std::uint32_t brightest(const Ray& ray) const {
    std::uint32_t pixel = 0;
    for (int i = 0; i < layer_count; ++i) {
      const RayLayer& layer = layers[i];
      const RayVoxels voxels = layer.voxels;
      const float high = layer.high;
      float best = layer.low;
      walk(
          ray, voxels, [&](const Zyx<int>& brick) { return voxels.rangeOf(brick)[1] > best; },
          [&](const RayPoint& at) {
            const float value = voxels.valueAt(at);
            best = value > best ? value : best;
            return best > high;
          });
      pixel = addPixels(pixel, layer.colours[best > layer.low ? layer.contrast.entryFor(best) : 0]);
    }
    return pixel;
  }

  LAMINA_HD static std::uint32_t seenThrough(const Glow& glow, std::uint32_t behind) {
    return pixelOf(glow.red + glow.clear * partOf(behind, 16), glow.green + glow.clear * partOf(behind, 8),
                   glow.blue + glow.clear * partOf(behind, 0));
  }

  /// That of all of a ray's samples together.
  LAMINA_HD Glow glowAlong(const Ray& ray) const {
    Glow sum;
    // A bit for each layer that shows in the brick. The last stands for all further ones too.
    std::uint32_t showing = 0;
    const auto bitOf = [](int i) { return 1U << (i < 31 ? i : 31); };
    const auto shows = [&](const Zyx<int>& brick) {
      showing = 0;
      for (int i = 0; i < layer_count; ++i) {
        const RayLayer& layer = layers[i];
        const float* range = layer.voxels.rangeOf(brick);
        if (layer.visible_before[layer.glowFor(range[1]) + 1] > layer.visible_before[layer.glowFor(range[0])])
          showing |= bitOf(i);
      }
      return showing != 0;
    };
    walk(ray, layers[0].voxels, shows, [&](const RayPoint& at) {
      const float reaching = sum.clear;
      for (int i = 0; i < layer_count; ++i) {
        if ((showing & bitOf(i)) == 0) continue;
        const RayLayer& layer = layers[i];
        const float value = layer.voxels.valueAt(at);
        if (std::isnan(value)) continue;
        const Glow glow = layer.glows[layer.glowFor(value)];
        sum = {sum.red + reaching * glow.red, sum.green + reaching * glow.green,
               sum.blue + reaching * glow.blue, sum.clear * glow.clear};
      }
      return sum.clear < kOpaque;
    });
    return sum;
  }

  /// Of length 1 and towards the eye, from a gradient per voxel. Without one, that of the box's face.
  LAMINA_HD RayPoint normalOf(const Ray& ray, const RayPoint& gradient) const {
    RayPoint normal{gradient.z / sides.z, gradient.y / sides.y, gradient.x / sides.x};
    float length = std::sqrt(dotOf(normal, normal));
    if (!(length > 0) || std::isinf(length)) {
      normal = {ray.face == 0 ? 1.0F : 0, ray.face == 1 ? 1.0F : 0, ray.face == 2 ? 1.0F : 0};
      length = 1;
    }
    const float scale = (dotOf(normal, ahead) > 0 ? -1.0F : 1.0F) / length;
    return {normal.z * scale, normal.y * scale, normal.x * scale};
  }

  LAMINA_HD std::uint32_t lit(std::uint32_t colour, const RayPoint& normal) const {
    const float light =
        0.16F + 0.26F * -dotOf(normal, ahead) + 0.56F * RayVoxels::held(dotOf(normal, lamp), 1);
    float shine = RayVoxels::held(dotOf(normal, gleam), 1);
    for (int turn = 0; turn < 5; ++turn) shine *= shine;
    shine *= 48;
    return pixelOf(light * partOf(colour, 16) + shine, light * partOf(colour, 8) + shine,
                   light * partOf(colour, 0) + shine);
  }

  LAMINA_HD std::uint32_t surface(Ray ray, float& depth) const {
    // The very last colour of a map may be there to mark saturation.
    constexpr int kSurfaceEntry = 232;
    const RayLayer* nearest = nullptr;
    for (int i = 0; i < layer_count; ++i) {
      const RayVoxels voxels = layers[i].voxels;
      const float level = layers[i].level;
      const auto reaches = [&](const RayPoint& at) { return voxels.valueAt(at) >= level; };
      const int k = walk(
          ray, voxels, [&](const Zyx<int>& brick) { return voxels.rangeOf(brick)[1] >= level; }, reaches);
      if (k == ray.end) continue;
      ray.end = k + 1;
      const float found = bisect(ray, k, reaches);
      if (found >= depth) continue;
      nearest = layers + i;
      depth = found;
    }
    if (nearest == nullptr) return background;

    RayPoint gradient;
    if (depth > static_cast<float>(ray.first)) {
      const RayPoint at = pointOn(ray, depth);
      // NaN is empty space, which a surface beside it faces.
      const auto filled = [&](const RayPoint& point) {
        const float value = nearest->voxels.valueAt(point);
        return std::isnan(value) ? nearest->low : value;
      };
      const auto rise = [&](float z, float y, float x) {
        return (filled({at.z + z, at.y + y, at.x + x}) - filled({at.z - z, at.y - y, at.x - x})) *
               nearest->scale;
      };
      gradient = {rise(1, 0, 0), rise(0, 1, 0), rise(0, 0, 1)};
    }
    return lit(nearest->colours[kSurfaceEntry], normalOf(ray, gradient));
  }

  /// The gradient of an object's shape, blurred, so that its voxels do not show as steps.
  template <class Holds>
  LAMINA_HD static RayPoint slopeOfObject(const RayPoint& at, const Zyx<int>& voxel, const Holds& holds) {
    constexpr float kReachSquared = 2.5F * 2.5F;
    RayPoint slope;
    for (int cell = 0; cell < 125; ++cell) {
      const Zyx<int> other{voxel.z + cell / 25 - 2, voxel.y + cell / 5 % 5 - 2, voxel.x + cell % 5 - 2};
      const RayPoint middle{static_cast<float>(other.z), static_cast<float>(other.y),
                            static_cast<float>(other.x)};
      const RayPoint away{middle.z - at.z, middle.y - at.y, middle.x - at.x};
      const float weight = kReachSquared - dotOf(away, away);
      if (weight <= 0 || !holds(middle)) continue;
      slope = {slope.z + weight * away.z, slope.y + weight * away.y, slope.x + weight * away.x};
    }
    return slope;
  }

  /// As on a slice, an object has the opacity of its fill in the middle, and that of its outline at the rim.
  /// What the image has in front of it veils it, unless that is a maximum, which has no depth.
  LAMINA_HD std::uint32_t paintFirstObject(std::uint32_t under, Ray ray, float depth,
                                           const RayObjects& layer) const {
    // No axis takes fewer steps than the one that the rays follow most.
    const float skin =
        kSkinVoxels * std::fmin(steps_per_voxel.z, std::fmin(steps_per_voxel.y, steps_per_voxel.x));
    const float hidden_from = depth + 2 * skin;
    if (hidden_from < static_cast<float>(ray.end)) ray.end = static_cast<int>(hidden_from) + 1;
    const RayVoxels voxels = layer.voxels;
    std::uint64_t label = 0;
    const int k = walk(
        ray, voxels,
        [&](const Zyx<int>& brick) { return voxels.rangeOf(brick)[0] != 0 || voxels.rangeOf(brick)[1] != 0; },
        [&](const RayPoint& at) {
          label = voxels.labelAt(at);
          return label != 0;
        });
    if (k == ray.end) return under;
    Glow veil;
    if (mode == RayMode::Translucent && layer_count > 0) veil = glowAlong({ray.origin, ray.first, k});
    if (veil.clear < kOpaque) return under;

    RayPoint gradient;
    if (k > ray.first) {
      const bool is_mask = layer.marker.mask_pixel != 0;
      const auto holds = [&](const RayPoint& at) {
        const std::uint64_t other = voxels.labelAt(at);
        return is_mask ? other != 0 : other == label;
      };
      const RayPoint at = pointOn(ray, bisect(ray, k, holds));
      gradient = slopeOfObject(at, voxels.voxelAt(at), holds);
    }
    const RayPoint normal = normalOf(ray, gradient);
    const float facing = dotOf(normal, ahead);
    const float rim = RayVoxels::held(1 - facing * facing, 1);
    const Ink ink = layer.marker.inkFor(label);
    const std::uint32_t colour =
        mixPixels(ink.fill_pixel, ink.outline_pixel, static_cast<std::uint32_t>(255 * rim));
    const float opacity = static_cast<float>(ink.fill) + rim * static_cast<float>(ink.outline - ink.fill);
    const float showing = RayVoxels::held((hidden_from - static_cast<float>(k)) / skin, 1);
    return mixPixels(under, seenThrough(veil, lit(colour, normal)),
                     static_cast<std::uint32_t>(opacity * showing));
  }
};

/// The slice pointers of all of a scene's volumes and bricks, as one table.
std::vector<std::byte*> rayTableOf(const Scene& scene);

/// A scene that has rays, made ready for casting.
struct RayScene {
  /// `table` is where the back end has rayTableOf(scene), and `styles` where it has the scene's styles.
  RayScene(const Scene& scene, std::byte* const* table, const LabelStyle* styles);

  std::vector<RayLayer> layers;
  std::vector<RayObjects> objects;
  /// It points to those two, until a back end puts its own copies there.
  RayCaster caster;
};

}  // namespace lamina
