#include "ops/spilling/slabs.h"

namespace lamina::spilling {

std::shared_ptr<Spill> spillInput(Workspace& work, const InputBox& volume,
                                  const std::function<void(Index)>& copied) {
  std::shared_ptr<Spill> spill;
  work.scan(volume, [&](const Block& part) {
    if (!spill) spill = work.spill({volume.box, part.type});
    store(work, part, *spill);
    copied(part.box.voxels());
  });
  return spill;
}

Block load(Workspace& work, const Spill& spill, const Box& box) {
  Block block = work.scratch({box, spill.type()});
  work.upload(block, [&](Index z, const PlaneView& plane) { spill.read(box.slice(z), plane); });
  return block;
}

void store(Workspace& work, const Block& block, Spill& spill) {
  work.download(block, [&](Index z, const PlaneView& plane) { spill.write(block.box.slice(z), plane); });
}

void Slabs::forEach(Range z, const Holds& holds, const std::function<void(const Box&)>& visit) {
  // Deeper slabs gain nothing, and a stop has to wait for one.
  constexpr Index kAmpleVoxels = Index{1} << 26;
  constexpr Index kAmpleSlices = 64;
  constexpr Index kMostVoxels = Index{1} << 30;
  const Index plane = volume_.slice(0).voxels();
  const Index deepest =
      std::max({Index{1}, kAmpleVoxels / plane, std::min(kAmpleSlices, kMostVoxels / plane)});
  for (Range slab{z.begin, z.begin}; slab.end < z.end;) {
    slab = Range{slab.end, slab.end + deepest}.within(z);
    while (slab.size() > 1 && !work_.affords(holds(volume_.withZ(slab))))
      slab.end -= divideUp(slab.size(), 4);
    visit(volume_.withZ(slab));
    advance(slab.size() * plane);
  }
}

void Slabs::advance(Index voxels) {
  done_voxels_ += voxels;
  work_.report(
      std::min(1.0, static_cast<double>(done_voxels_) / static_cast<double>(volume_.voxels()) / passes_));
}

}  // namespace lamina::spilling
