#pragma once

#include "gpu/device_table.h"
#include "ops/presenter.h"

namespace lamina::gpu {

/// Where a picture goes: rows without padding in device memory, or else a texture.
struct PictureTarget {
  std::uint32_t* pixels = nullptr;
  cudaSurfaceObject_t surface = 0;
};

/// Queues the drawing of a scene. `table` carries its layers.
void drawScene(const Scene& scene, const PictureTarget& target, DeviceTable& table, const Stream& stream);

}  // namespace lamina::gpu
