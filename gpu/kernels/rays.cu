// One thread for each ray, and a warp for 8 x 4 of them, which stay close in the volume whichever way they
// run. Voxels are read through the pointer table, with no copy into a texture. Bound by the first-level
// cache, at four or eight loads for each sample.
#include "gpu/kernels/picture.cuh"
#include "ops/rays.h"

namespace lamina::gpu {
namespace {

template <bool kWithObjects>
__global__ void castRays(GridPart grid, RayCaster caster, PictureOutput output) {
  const int row = grid.thread().y;
  const int column = grid.thread().x;
  if (output.has(row, column)) output.write(row, column, caster.pixelAt<kWithObjects>(row, column));
}

}  // namespace

void castScene(const Scene& scene, const PictureOutput& output, SceneTables& tables, const Stream& stream) {
  RayScene rays(scene, tables.slices.send(rayTableOf(scene), stream), tables.device_styles);
  rays.caster.layers = tables.layers.send(rays.layers, stream);
  rays.caster.objects = tables.objects.send(rays.objects, stream);
  launchKernel(stream, Grid::covering({1, output.height, output.width}, {8, 16}),
               rays.objects.empty() ? castRays<false> : castRays<true>, rays.caster, output);
}

}  // namespace lamina::gpu
