#include "ops/rays.h"

namespace lamina {
namespace {

RayPoint asRayPoint(const Vector& vector) {
  return {static_cast<float>(vector.z), static_cast<float>(vector.y), static_cast<float>(vector.x)};
}

/// Of length 1, from its parts in the picture's directions.
RayPoint directionIn(const Basis& basis, double right, double down, double ahead) {
  Vector sum;
  for (int axis = 0; axis < 3; ++axis) {
    sum[axis] = (right * basis.right[axis] + down * basis.down[axis] + ahead * basis.ahead[axis]) /
                std::hypot(right, down, ahead);
  }
  return asRayPoint(sum);
}

/// Moves `table` on, past the entries of both blocks.
RayVoxels takeVoxels(const Block& block, const Block& bricks, std::byte* const*& table) {
  if (bricks.slices.empty() || block.box.origin() != Zyx<Index>{})
    throw std::logic_error("Rays need a whole volume and its bricks");
  const Zyx<Index> size = block.box.size();
  const RayVoxels voxels{
      table,
      table + size.z,
      block.pitch_bytes,
      bricks.pitch_bytes,
      {static_cast<int>(size.z - 1), static_cast<int>(size.y - 1), static_cast<int>(size.x - 1)},
      block.type};
  table += block.slices.size() + bricks.slices.size();
  return voxels;
}

/// Gives the length of a step, in space.
double aimRays(const Rays& rays, const Viewport& viewport, RayCaster& caster) {
  const Basis& basis = rays.basis;
  const auto inVoxels = [&](const Vector& direction, double length) {
    return Vector{direction.z * length / rays.sides.z, direction.y * length / rays.sides.y,
                  direction.x * length / rays.sides.x};
  };
  const Vector ahead = inVoxels(basis.ahead, 1);
  int leading = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(ahead[axis]) > std::abs(ahead[leading])) leading = axis;
  }
  const double between_planes = 1 / std::abs(ahead[leading]);
  const double pixels = between_planes * viewport.zoom;
  const double parts = pixels > 8 ? 4 : pixels > 2.5 ? 2 : 1;

  const Vector to_right = inVoxels(basis.right, viewport.left + 0.5 / viewport.zoom);
  const Vector to_below = inVoxels(basis.down, viewport.top + 0.5 / viewport.zoom);
  // Each ray is counted from where it crosses the first of the planes that face it.
  const auto onFirstPlane = [&](const Vector& point) {
    Vector moved;
    for (int axis = 0; axis < 3; ++axis)
      moved[axis] = axis == leading ? 0 : point[axis] - point[leading] / ahead[leading] * ahead[axis];
    return moved;
  };
  caster.origin =
      onFirstPlane({rays.centre.z + to_right.z + to_below.z, rays.centre.y + to_right.y + to_below.y,
                    rays.centre.x + to_right.x + to_below.x});
  caster.per_row = onFirstPlane(inVoxels(basis.down, 1 / viewport.zoom));
  caster.per_column = onFirstPlane(inVoxels(basis.right, 1 / viewport.zoom));
  for (int axis = 0; axis < 3; ++axis) {
    constexpr double kLeastStep = 1e-9;
    const double step = ahead[axis] / std::abs(ahead[leading]) / parts;
    caster.step[axis] = std::abs(step) < kLeastStep ? 0 : static_cast<float>(step);
    caster.steps_per_voxel[axis] = static_cast<float>(1 / std::max(std::abs(step), kLeastStep));
    caster.clip_low[axis] = static_cast<float>(rays.clip[axis].low);
    caster.clip_high[axis] = static_cast<float>(rays.clip[axis].high);
  }
  return between_planes / parts;
}

float nearestFloat(double value) {
  constexpr double kMost = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kMost, kMost));
}

void shadeRayLayer(const Shading& shading, const Rays& rays, double step_length, RayLayer& layer) {
  const auto [low, high] = shading.range;
  layer.contrast = Contrast::of(shading);
  layer.low = nearestFloat(low);
  layer.high = nearestFloat(high);
  // At the very bottom of the range, the background too would be within the surface.
  layer.level = nearestFloat(std::lerp(low, high, std::max(rays.level, 1.0 / 512)));
  layer.scale = nearestFloat(255 * layer.contrast.scale);
  const Contrast of_glows{0, 1.0 / 255, layer.contrast.gamma};
  for (int i = 0; i < 256; ++i) {
    layer.colours[i] = packPixel(shading.colours[i]);
    const auto clear = static_cast<float>(
        std::pow(1.0 - std::clamp(rays.opacities[i], 0.0F, 1.0F), step_length / rays.opacity_depth));
    const auto given = [&](std::uint8_t part) { return (1 - clear) * static_cast<float>(part); };
    const Rgb colour = shading.colours[of_glows.entryFor(i)];
    layer.glows[i] = {given(colour.red), given(colour.green), given(colour.blue), clear};
    layer.visible_before[i + 1] = layer.visible_before[i] + (clear < 1 ? 1 : 0);
  }
}

}  // namespace

std::vector<std::byte*> rayTableOf(const Scene& scene) {
  std::vector<std::byte*> table;
  const auto add = [&](const auto& layer) {
    table.insert(table.end(), layer.block.slices.begin(), layer.block.slices.end());
    table.insert(table.end(), layer.bricks.slices.begin(), layer.bricks.slices.end());
  };
  std::ranges::for_each(scene.layers, add);
  std::ranges::for_each(scene.objects, add);
  return table;
}

RayScene::RayScene(const Scene& scene, std::byte* const* table, const LabelStyle* styles) {
  if (!scene.rays) throw std::logic_error("A scene without rays was to be cast");
  const Rays& rays = *scene.rays;
  const double step_length = aimRays(rays, scene.viewport, caster);
  for (const Layer& layer : scene.layers) {
    layers.emplace_back().voxels = takeVoxels(layer.block, layer.bricks, table);
    shadeRayLayer(layer.shading, rays, step_length, layers.back());
  }
  for (const ObjectLayer& layer : scene.objects) {
    objects.push_back({takeVoxels(layer.block, layer.bricks, table),
                       Marker::of(layer.marking, styles, scene.styles ? std::ssize(*scene.styles) : 0)});
  }
  caster.mode = rays.mode;
  caster.sides = asRayPoint(rays.sides);
  caster.ahead = asRayPoint(rays.basis.ahead);
  // The lamp is over the left shoulder.
  caster.lamp = directionIn(rays.basis, -0.42, -0.54, -0.73);
  caster.gleam = directionIn(rays.basis, -0.42, -0.54, -1.73);
  caster.background = packPixel(scene.background);
  caster.layers = layers.data();
  caster.objects = objects.data();
  caster.layer_count = static_cast<int>(layers.size());
  caster.object_count = static_cast<int>(objects.size());
}

}  // namespace lamina
