#include "cpu/strips.h"

namespace lamina::cpu {

void forEachTile(ThreadPool& threads, const Job& job, const Box& box, const Zyx<Index>& size,
                 const std::function<void(const Box& tile)>& body) {
  const Index across = divideUp(box.x.size(), size.x);
  const Index down = divideUp(box.y.size(), size.y);
  const auto part = [](Range whole, Index index, Index length) {
    return Range{whole.begin + index * length, whole.begin + (index + 1) * length}.within(whole);
  };
  threads.forEach(across * down * divideUp(box.z.size(), size.z), [&](Index tile) {
    job.throwIfStopped();
    body({box.t, box.c, part(box.z, tile / across / down, size.z), part(box.y, tile / across % down, size.y),
          part(box.x, tile % across, size.x)});
  });
}

Zyx<Index> tileOfAbout(Index voxels, const Box& box) {
  const Index columns = std::min(box.x.size(), roundUp(voxels, kColumnAlignment));
  const Index rows = std::min(box.y.size(), divideUp(voxels, columns));
  return {divideUp(voxels, rows * columns), rows, columns};
}

void forEachStrip(const Box& box, const StripVisitor& visit) {
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    for (Index y = box.y.begin; y < box.y.end; ++y) {
      for (Index x = box.x.begin; x < box.x.end; x += Strip::kMostVoxels) {
        visit({z, y, x, std::min(Strip::kMostVoxels, box.x.end - x)});
      }
    }
  }
}

void forEachStrip(ThreadPool& threads, const Job& job, const Box& box, const StripVisitor& visit) {
  // Enough that handing a tile out costs nothing, and few enough that one slice is work for many threads.
  constexpr Index kTileVoxels = Index{1} << 16;
  forEachTile(threads, job, box, tileOfAbout(kTileVoxels, box),
              [&](const Box& tile) { forEachStrip(tile, visit); });
}

}  // namespace lamina::cpu
