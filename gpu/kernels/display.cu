// One thread for each pixel of the viewport, so no texture limit applies to the slice. The layers come in a
// ragged table, since each has its own size, pitch and type. Bound by the launch itself, unless it is zoomed
// out so far that a pixel is the mean of many voxels.
#include "gpu/kernels/picture.cuh"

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
    const Index y = nearestVoxel(row + down, viewport.top, viewport.zoomDown(), layer.y);
    const Index x = nearestVoxel(column + right, viewport.left, viewport.zoom, layer.x);
    return visitType(layer.type, [&]<class T>(T) { return labelOfSample(layer.plane.row<T>(y)[x]); });
  };
  const std::uint64_t label = label_at(0, 0);
  return label == 0 ? under : layer.marker.paint(under, label, layer.marker.inkFor(label), label_at);
}

__device__ std::uint32_t colourOfVoxel(const DeviceLayer& layer, Index y, Index x) {
  const double value =
      visitType(layer.type, [&]<class T>(T) { return static_cast<double>(layer.plane.row<T>(y)[x]); });
  return layer.colours[layer.contrast.entryFor(value)];
}

/// Adds in the order that the CPU does: down each column, and then across.
__device__ std::uint32_t meanColour(const DeviceLayer& layer, const Viewport& viewport, int row, int column) {
  const Cover down =
      Cover::of(row, viewport.top, viewport.zoomDown(), {layer.top, layer.top + layer.plane.height});
  const Cover across =
      Cover::of(column, viewport.left, viewport.zoom, {layer.left, layer.left + layer.plane.width});
  float3 mean{};
  for (Index x = across.voxels.begin; x < across.voxels.end; ++x) {
    float3 sum{};
    for (Index y = down.voxels.begin; y < down.voxels.end; ++y) {
      const std::uint32_t colour = colourOfVoxel(layer, y - layer.top, x - layer.left);
      const float weight = down.weightOf(y);
      sum = {sum.x + weight * (colour >> 16 & 255), sum.y + weight * (colour >> 8 & 255),
             sum.z + weight * (colour & 255)};
    }
    const float weight = across.weightOf(x);
    mean = {mean.x + weight * sum.x, mean.y + weight * sum.y, mean.z + weight * sum.z};
  }
  return packPixel({nearestByte(mean.x), nearestByte(mean.y), nearestByte(mean.z)});
}

__global__ void drawPixels(GridPart grid, Viewport viewport, const DeviceLayer* layers, int layer_count,
                           const DeviceObjects* objects, int object_count, std::uint32_t background,
                           PictureOutput output) {
  const int row = grid.thread().y;
  const int column = grid.thread().x;
  if (!output.has(row, column)) return;
  const Index slice_y = voxelUnder(row, viewport.top, viewport.zoomDown());
  const Index slice_x = voxelUnder(column, viewport.left, viewport.zoom);

  // A colour is opaque, so 0 is left only where there is no layer.
  std::uint32_t pixel = 0;
  for (const DeviceLayer* layer = layers; layer != layers + layer_count; ++layer) {
    const Index y = slice_y - layer->top;
    const Index x = slice_x - layer->left;
    if (y < 0 || y >= layer->plane.height || x < 0 || x >= layer->plane.width) continue;
    pixel = addPixels(
        pixel, averages(viewport) ? meanColour(*layer, viewport, row, column) : colourOfVoxel(*layer, y, x));
  }
  for (const DeviceObjects* layer = objects; layer != objects + object_count; ++layer) {
    if (!layer->y.contains(slice_y) || !layer->x.contains(slice_x)) continue;
    pixel = paintObjects(pixel | packPixel({}), *layer, viewport, row, column);
  }
  output.write(row, column, pixel == 0 ? background : pixel);
}

RaggedEntry planeOfBlock(const Block& block) {
  return {block.slices.front(), block.pitch_bytes, block.box.y.size(), block.box.x.size()};
}

}  // namespace

void drawScene(const Scene& scene, const PictureTarget& target, SceneTables& tables, const Stream& stream) {
  const Viewport& viewport = scene.viewport;
  if (viewport.width <= 0 || viewport.height <= 0) return;
  if (scene.styles && scene.styles != tables.sent_styles) {
    tables.sent_styles.reset();
    tables.device_styles = tables.styles.send(*scene.styles, stream);
    tables.sent_styles = scene.styles;
  }
  const PictureOutput output{target, viewport.width, viewport.height,
                             tables.strokes.send(scene.strokes, stream),
                             static_cast<int>(scene.strokes.size())};
  if (scene.rays) return castScene(scene, output, tables, stream);

  std::vector<DeviceLayer> layers;
  for (const auto& [block, shading, bricks] : scene.layers) {
    const Box& box = block.box;
    layers.push_back({planeOfBlock(block), box.y.begin, box.x.begin, block.type, Contrast::of(shading), {}});
    std::transform(shading.colours.begin(), shading.colours.end(), layers.back().colours, packPixel);
  }
  std::vector<DeviceObjects> objects;
  for (const auto& [block, marking, bricks] : scene.objects) {
    objects.push_back(
        {planeOfBlock(block), block.box.y, block.box.x, block.type,
         Marker::of(marking, tables.device_styles, scene.styles ? std::ssize(*scene.styles) : 0)});
  }
  launchKernel(stream, Grid::covering({1, viewport.height, viewport.width}, {32, 8}), drawPixels, viewport,
               tables.layers.send(layers, stream), layers.size(), tables.objects.send(objects, stream),
               objects.size(), packPixel(scene.background), output);
}

}  // namespace lamina::gpu
