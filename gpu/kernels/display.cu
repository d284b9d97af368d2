// One thread for each pixel of the viewport, so the cost does not grow with the slice, and no texture limit
// applies to it. The layers come in a ragged table, since each has its own size, pitch and type. Bound by the
// launch itself.
#include "gpu/kernels/display.h"
#include "gpu/kernels/launch.cuh"
#include "ops/shade.h"

namespace lamina::gpu {
namespace {

struct DeviceLayer {
  RaggedEntry plane;
  /// Where the plane begins in its slice.
  Index top;
  Index left;
  SampleType type;
  Contrast contrast;
  std::uint32_t colours[256];
};

struct DeviceObjects {
  RaggedEntry plane;
  /// The part of its slice that the plane is.
  Range y;
  Range x;
  SampleType type;
  Marker marker;
};

__device__ std::uint32_t paintObjects(std::uint32_t under, const DeviceObjects& layer,
                                      const Viewport& viewport, int row, int column) {
  const auto label_at = [&](int down, int right) {
    const Index y = nearestVoxel(row + down, viewport.top, viewport.zoom, layer.y);
    const Index x = nearestVoxel(column + right, viewport.left, viewport.zoom, layer.x);
    return visitType(layer.type, [&]<class T>(T) { return labelOfSample(layer.plane.row<T>(y)[x]); });
  };
  const std::uint64_t label = label_at(0, 0);
  return label == 0 ? under : layer.marker.paint(under, label, layer.marker.inkFor(label), label_at);
}

__global__ void drawPixels(GridPart grid, Viewport viewport, const DeviceLayer* layers, int layer_count,
                           const DeviceObjects* objects, int object_count, std::uint32_t background,
                           PictureTarget target) {
  const int row = grid.thread().y;
  const int column = grid.thread().x;
  if (row >= viewport.height || column >= viewport.width) return;
  const Index slice_y = voxelUnder(row, viewport.top, viewport.zoom);
  const Index slice_x = voxelUnder(column, viewport.left, viewport.zoom);

  // A colour is opaque, so 0 is left only where there is no layer.
  std::uint32_t pixel = 0;
  for (const DeviceLayer* layer = layers; layer != layers + layer_count; ++layer) {
    const Index y = slice_y - layer->top;
    const Index x = slice_x - layer->left;
    if (y < 0 || y >= layer->plane.height || x < 0 || x >= layer->plane.width) continue;
    const double value =
        visitType(layer->type, [&]<class T>(T) { return static_cast<double>(layer->plane.row<T>(y)[x]); });
    pixel = addPixels(pixel, layer->colours[layer->contrast.entryFor(value)]);
  }
  for (const DeviceObjects* layer = objects; layer != objects + object_count; ++layer) {
    if (!layer->y.contains(slice_y) || !layer->x.contains(slice_x)) continue;
    pixel = paintObjects(pixel | packPixel({}), *layer, viewport, row, column);
  }
  if (pixel == 0) pixel = background;

  if (target.pixels != nullptr) {
    target.pixels[static_cast<Index>(row) * viewport.width + column] = pixel;
  } else {
    surf2Dwrite(pixel, target.surface, column * static_cast<int>(sizeof pixel), row, cudaBoundaryModeZero);
  }
}

RaggedEntry planeOfBlock(const Block& block) {
  return {block.slices.front(), block.pitch_bytes, block.box.y.size(), block.box.x.size()};
}

}  // namespace

void drawScene(const Scene& scene, const PictureTarget& target, SceneTables& tables, const Stream& stream) {
  const Viewport& viewport = scene.viewport;
  if (viewport.width <= 0 || viewport.height <= 0) return;
  std::vector<DeviceLayer> layers;
  for (const auto& [block, shading, bricks] : scene.layers) {
    const Box& box = block.box;
    layers.push_back({planeOfBlock(block), box.y.begin, box.x.begin, block.type, Contrast::of(shading), {}});
    std::transform(shading.colours.begin(), shading.colours.end(), layers.back().colours, packPixel);
  }
  if (scene.styles && scene.styles != tables.sent_styles) {
    tables.sent_styles.reset();
    tables.device_styles = tables.styles.send(*scene.styles, stream);
    tables.sent_styles = scene.styles;
  }
  std::vector<DeviceObjects> objects;
  for (const auto& [block, marking, bricks] : scene.objects) {
    objects.push_back(
        {planeOfBlock(block), block.box.y, block.box.x, block.type,
         Marker::of(marking, tables.device_styles, scene.styles ? std::ssize(*scene.styles) : 0)});
  }
  launchKernel(stream, Grid::covering({1, viewport.height, viewport.width}, {32, 8}), drawPixels, viewport,
               tables.layers.send(layers, stream), layers.size(), tables.objects.send(objects, stream),
               objects.size(), packPixel(scene.background), target);
}

}  // namespace lamina::gpu
