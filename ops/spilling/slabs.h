#pragma once

#include "ops/plan.h"
#include "ops/spill.h"

// How the global steps work on a volume that does not fit in memory. It lies in the scratch folder, and
// passes through the back end a slab at a time.
namespace lamina::spilling {

/// Copies a volume of a step's input to the scratch folder. `copied` is told the voxels of each part.
std::shared_ptr<Spill> spillInput(Workspace& work, const InputBox& volume,
                                  const std::function<void(Index)>& copied);
/// A scratch block with that box of a spill.
Block load(Workspace& work, const Spill& spill, const Box& box);
void store(Workspace& work, const Block& block, Spill& spill);

/// Cuts passes over one volume into slabs that fit, and reports their progress.
class Slabs {
 public:
  /// All that is held at once to work on a slab.
  using Holds = std::function<std::vector<BlockShape>(const Box& slab)>;

  /// `passes` is about how often the work will go over the volume.
  Slabs(Workspace& work, const Box& volume, int passes) : work_(work), volume_(volume), passes_(passes) {}

  Workspace& work() const { return work_; }
  const Box& volume() const { return volume_; }
  /// `slab` with more slices on each side, as far as the volume goes.
  Box around(const Box& slab, Index margin) const {
    return slab.withZ(slab.z.grown(margin).within(volume_.z));
  }

  /// In order of z.
  void forEach(Range z, const Holds& holds, const std::function<void(const Box& slab)>& visit);
  /// Counts voxels as passed over. Throws Cancelled.
  void advance(Index voxels);

 private:
  Workspace& work_;
  Box volume_;
  int passes_;
  Index done_voxels_ = 0;
};

}  // namespace lamina::spilling
