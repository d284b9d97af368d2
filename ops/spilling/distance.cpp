// The passes along x and y go slab by slab. The one along z goes by bands of rows, through all slices.

#include "ops/spilling/global_kernels.h"

namespace lamina::spilling {
namespace {

std::vector<BlockShape> heldWithinSlices(const Box& slab) {
  return {{slab, SampleType::UInt8},
          {slab, SampleType::Float32},
          {slab, SampleType::Float32},
          DistanceTransform::scratch(slab)};
}

std::vector<BlockShape> heldAcrossSlices(Box volume, Index rows) {
  volume.y = {0, rows};
  return {2, {volume, SampleType::Float32}};
}

void spreadAcrossSlices(Slabs& slabs, const Zyx<double>& spacing, Spill& squares) {
  constexpr Index kAmpleVoxels = Index{1} << 27;
  Workspace& work = slabs.work();
  const Box& volume = slabs.volume();
  const Index whole = squares.bandRows();
  Index rows = std::max(whole, kAmpleVoxels / (volume.z.size() * volume.x.size()));
  rows = std::min(rows, volume.y.size());
  while (rows > 1 && !work.affords(heldAcrossSlices(volume, rows))) rows -= divideUp(rows, 4);
  if (rows > whole) rows -= rows % whole;

  for (Index y = 0; y < volume.y.end; y += rows) {
    const Box band{volume.t, volume.c, volume.z, Range{y, y + rows}.within(volume.y), volume.x};
    const Block distances = work.scratch({band, SampleType::Float32});
    work.run(FinishDistances{spacing}, {load(work, squares, band)}, {distances});
    store(work, distances, squares);
    slabs.advance(band.voxels());
  }
}

}  // namespace

std::vector<BlockShape> leastForDistances(const Box& volume) {
  return joined({heldWithinSlices(volume.slice(0)), heldAcrossSlices(volume, 1)});
}

void run(Slabs& slabs, const DistanceTransform& kernel, const Spill& mask, Spill& distances) {
  Workspace& work = slabs.work();
  const bool has_depth = slabs.volume().z.size() > 1 && kernel.spacing.z > 0;
  slabs.forEach(slabs.volume().z, heldWithinSlices, [&](const Box& slab) {
    const Block result = work.scratch({slab, SampleType::Float32});
    work.run(DistanceTransform{kernel.spacing, has_depth}, {load(work, mask, slab)},
             {result, work.scratch({slab, SampleType::Float32})});
    store(work, result, distances);
  });
  if (has_depth) spreadAcrossSlices(slabs, kernel.spacing, distances);
}

}  // namespace lamina::spilling
