// Each slab is labelled by itself, and its parts are joined to those that they touch in the slab before.
// Parts are numbered in the order of memory and the lowest is a set's root, so counting the roots gives the
// labels that the whole volume would have got.

#include <limits>
#include <numeric>

#include "core/error.h"
#include "ops/spilling/global_kernels.h"

namespace lamina::spilling {
namespace {

std::vector<BlockShape> heldToLabel(const Box& slab) {
  std::vector<BlockShape> shapes = componentScratch(slab);
  shapes.insert(shapes.end(), {{slab, SampleType::UInt8}, {slab, SampleType::UInt32}});
  return shapes;
}

/// The parts of all slabs so far, from 1.
class Parts {
 public:
  /// Gives what to add to the numbers within the new slab.
  std::uint32_t add(Index count) {
    const std::size_t before = parents_.size();
    if (before + count > std::numeric_limits<std::uint32_t>::max())
      throw Error("There are too many objects to number. Remove the smallest with a filter first.");
    parents_.resize(before + count);
    std::iota(parents_.begin() + static_cast<Index>(before), parents_.end(), before);
    return before - 1;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    one = rootOf(one);
    other = rootOf(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

  /// Gives each part's label, and counts the labels.
  std::vector<std::uint32_t> labels(Index& objects) && {
    // A parent is below its child, so it has its label first.
    for (std::size_t part = 1; part < parents_.size(); ++part)
      parents_[part] = parents_[part] == part ? ++objects : parents_[parents_[part]];
    return std::move(parents_);
  }

 private:
  std::uint32_t rootOf(std::uint32_t part) {
    while (parents_[part] != part) part = parents_[part] = parents_[parents_[part]];
    return part;
  }

  std::vector<std::uint32_t> parents_ = {0};
};

/// The last slice of a slab.
class Seam {
 public:
  void keep(const PlaneView& plane, std::uint32_t first) {
    numbers_.resize(plane.height * plane.width);
    copyPlane(plane, {reinterpret_cast<std::byte*>(numbers_.data()), plane.rowBytes()});
    first_ = first;
  }

  /// `plane` is the first slice of the next slab.
  void join(const PlaneView& plane, std::uint32_t first, bool diagonally, Parts& parts) const {
    std::pair<std::uint32_t, std::uint32_t> joined;
    for (Index y = 0; y < plane.height; ++y) {
      const Range rows = Range{y, y + 1}.grown(diagonally ? 1 : 0).within({0, plane.height});
      const std::uint32_t* own = plane.row<std::uint32_t>(y);
      for (Index x = 0; x < plane.width; ++x) {
        if (own[x] == 0) continue;
        const Range columns = Range{x, x + 1}.grown(diagonally ? 1 : 0).within({0, plane.width});
        for (Index row = rows.begin; row < rows.end; ++row) {
          for (Index column = columns.begin; column < columns.end; ++column) {
            const std::pair touching(numbers_[row * plane.width + column], own[x]);
            if (touching.first == 0 || touching == joined) continue;
            parts.join(first_ + touching.first, first + touching.second);
            joined = touching;
          }
        }
      }
    }
  }

 private:
  std::vector<std::uint32_t> numbers_;
  std::uint32_t first_ = 0;
};

}  // namespace

std::vector<BlockShape> leastToLabel(const Box& volume) {
  return heldToLabel(volume.slice(0));
}

void run(Slabs& slabs, const LabelComponents& kernel, const Spill& mask, Spill& labels) {
  Workspace& work = slabs.work();
  const Box& volume = slabs.volume();
  Census all;
  Parts parts;
  Seam seam;
  std::vector<std::uint32_t> firsts(volume.z.size());
  slabs.forEach(volume.z, heldToLabel, [&](const Box& slab) {
    Census census;
    const Block numbers = work.scratch({slab, SampleType::UInt32});
    work.run(LabelComponents{kernel.diagonally, kernel.across_slices, &census}, {load(work, mask, slab)},
             {numbers});
    all.voxels += census.voxels;
    const std::uint32_t first = parts.add(census.objects);
    work.download(numbers, [&](Index z, const PlaneView& plane) {
      if (kernel.across_slices && z == slab.z.begin && z > 0)
        seam.join(plane, first, kernel.diagonally, parts);
      if (kernel.across_slices && z == slab.z.end - 1) seam.keep(plane, first);
      labels.write(slab.slice(z), plane);
      firsts[z] = first;
    });
  });

  const std::vector<std::uint32_t> label_of = std::move(parts).labels(all.objects);
  for (Index z = 0; z < volume.z.end; ++z) {
    labels.edit(z, [own = label_of.data() + firsts[z]](std::span<std::uint32_t> numbers) {
      for (std::uint32_t& number : numbers) {
        if (number != 0) number = own[number];
      }
    });
    slabs.advance(volume.slice(z).voxels());
  }
  *kernel.census = all;
}

}  // namespace lamina::spilling
