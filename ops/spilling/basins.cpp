// A climb that leaves its slab is labelled with its exit, and may cross any number of slabs in both
// directions. Going up through the slabs replaces each exit to the slab before with a peak or with an exit to
// the slab after. Going down again then replaces those.

#include "core/error.h"
#include "ops/spilling/global_kernels.h"

namespace lamina::spilling {
namespace {

using LabelSlice = std::vector<std::uint32_t>;

std::vector<BlockShape> heldForBasins(const Box& window) {
  return joined({FindBasins::scratch(window),
                 {{window, SampleType::Float32}, {window, SampleType::UInt8}, {window, SampleType::UInt32}}});
}

PlaneView viewOf(LabelSlice& slice, const Box& volume) {
  return {reinterpret_cast<std::byte*>(slice.data()), volume.x.size() * Index{sizeof(std::uint32_t)},
          volume.y.size(), volume.x.size(), SampleType::UInt32};
}

/// For a label of a slab whose peaks come after `peaks_before` others.
std::uint32_t inVolume(std::uint32_t label, std::uint32_t peaks_before) {
  return label == 0 || FindBasins::isExit(label) ? label : peaks_before + label;
}

bool leadsBack(std::uint32_t label) {
  return FindBasins::isExit(label) && !FindBasins::exitsAfter(label);
}

/// Takes the last slice of a slab, whose exits lead into `next`, the first slice of the next one as the
/// kernel gave it. Gives where each voxel's climb comes to: a peak, or an exit after that next slab.
LabelSlice followAcross(const LabelSlice& last, const LabelSlice& next, std::uint32_t peaks_before) {
  LabelSlice ends(last.size());
  std::vector<std::size_t> way;
  for (std::size_t start = 0; start < last.size(); ++start) {
    std::uint32_t end = 0;
    for (std::size_t place = start; last[start] != 0 && end == 0;) {
      way.push_back(place);
      if (ends[place] != 0 || !FindBasins::isExit(last[place])) {
        end = ends[place] != 0 ? ends[place] : last[place];
      } else if (const std::uint32_t beyond = next[FindBasins::placeOfExit(last[place])]; leadsBack(beyond)) {
        place = FindBasins::placeOfExit(beyond);
      } else {
        end = inVolume(beyond, peaks_before);
      }
    }
    for (const std::size_t place : way) ends[place] = end;
    way.clear();
  }
  return ends;
}

}  // namespace

std::vector<BlockShape> leastForBasins(const Box& volume) {
  return heldForBasins(volume.withZ(Range{0, 3}.within(volume.z)));
}

void run(Slabs& slabs, const FindBasins& kernel, const Spill& heights, const Spill& mask, Spill& labels) {
  Workspace& work = slabs.work();
  const Box& volume = slabs.volume();
  if (volume.slice(0).voxels() > FindBasins::kMostExits)
    throw Error(
        "A watershed on slices of more than 32,768 x 32,768 voxels needs the whole volume in memory.");
  Basins& all = *kernel.found;
  LabelSlice slice(volume.slice(0).voxels());
  std::vector<Range> done;
  const auto holds = [&](const Box& slab) { return heldForBasins(slabs.around(slab, 1)); };
  slabs.forEach(volume.z, holds, [&](const Box& slab) {
    const Box window = slabs.around(slab, 1);
    const Block numbers = work.scratch({window, SampleType::UInt32});
    Basins found;
    work.run(FindBasins{slab.z, kernel.spacing, &found},
             {load(work, heights, window), load(work, mask, window)}, {numbers});
    const auto peaks_before = static_cast<std::uint32_t>(all.peaks.size());
    all.voxels += found.voxels;
    all.peaks.insert(all.peaks.end(), found.peaks.begin(), found.peaks.end());
    if (all.peaks.size() >= FindBasins::kFirstExit) throw Error("There are too many peaks to number.");

    LabelSlice ends = slice;
    work.download(numbers.withZ(slab.z), [&](Index z, const PlaneView& plane) {
      copyPlane(plane, viewOf(slice, volume));
      if (z == slab.z.begin) ends = followAcross(ends, slice, peaks_before);
      for (std::uint32_t& label : slice)
        label = leadsBack(label) ? ends[FindBasins::placeOfExit(label)] : inVolume(label, peaks_before);
      labels.write(volume.slice(z), viewOf(slice, volume));
    });
    done.push_back(slab.z);
  });

  for (done.pop_back(); !done.empty(); done.pop_back()) {
    labels.read(volume.slice(done.back().end), viewOf(slice, volume));
    for (Index z = done.back().begin; z < done.back().end; ++z) {
      labels.edit(z, [&](std::span<std::uint32_t> some) {
        for (std::uint32_t& label : some) {
          if (FindBasins::isExit(label)) label = slice[FindBasins::placeOfExit(label)];
        }
      });
    }
    slabs.advance(volume.withZ(done.back()).voxels());
  }
}

}  // namespace lamina::spilling
