#pragma once

#include "gpu/device_table.h"
#include "ops/presenter.h"

namespace lamina::gpu {

/// Where a picture goes: rows without padding in device memory, or else a texture.
struct PictureTarget {
  std::uint32_t* pixels = nullptr;
  cudaSurfaceObject_t surface = 0;
};

/// What carries scenes to the device, on one stream.
struct SceneTables {
  DeviceTable layers;
  DeviceTable objects;
  DeviceTable styles;
  DeviceTable slices;
  DeviceTable strokes;
  /// The styles that were sent last, and where they are.
  std::shared_ptr<const LabelStyles> sent_styles;
  const LabelStyle* device_styles = nullptr;
};

/// Queues the drawing of a scene.
void drawScene(const Scene& scene, const PictureTarget& target, SceneTables& tables, const Stream& stream);

}  // namespace lamina::gpu
