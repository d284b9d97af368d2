#include "ops/kernels/components.h"

#include <limits>

namespace lamina {

bool canLabelAtOnce(const Box& box) {
  return mostRuns(box) <= std::numeric_limits<std::uint32_t>::max() &&
         wordsToPack(box) < std::numeric_limits<int>::max();
}

std::vector<BlockShape> componentScratch(const Box& box) {
  const BlockShape for_voxels = arrayShape<std::uint32_t>(wordsToPack(box) + 1);
  const BlockShape for_runs = arrayShape<std::uint32_t>(divideUp(mostRuns(box), 32) + 1);
  return {for_voxels, for_voxels, for_voxels, arrayShape<std::uint32_t>(mostRuns(box)), for_runs, for_runs};
}

}  // namespace lamina
