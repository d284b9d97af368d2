#pragma once

#include "gpu/kernels/display.h"
#include "gpu/kernels/launch.cuh"
#include "ops/shade.h"

namespace lamina::gpu {

/// Takes the pixels of a display kernel, and paints the scene's strokes over them.
struct PictureOutput {
  PictureTarget target;
  int width;
  int height;
  const Stroke* strokes;
  int stroke_count;

  __device__ bool has(int row, int column) const { return row < height && column < width; }

  __device__ void write(int row, int column, std::uint32_t pixel) const {
    for (int i = 0; i < stroke_count; ++i) pixel = paintStroke(pixel, strokes[i], row, column);
    if (target.pixels != nullptr) {
      target.pixels[static_cast<Index>(row) * width + column] = pixel;
    } else {
      surf2Dwrite(pixel, target.surface, column * static_cast<int>(sizeof pixel), row, cudaBoundaryModeZero);
    }
  }
};

/// Queues the drawing of a scene that has rays. Its styles have been sent.
void castScene(const Scene& scene, const PictureOutput& output, SceneTables& tables, const Stream& stream);

}  // namespace lamina::gpu
