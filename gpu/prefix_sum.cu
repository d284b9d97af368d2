#include <cub/device/device_scan.cuh>

#include "gpu/prefix_sum.h"

namespace lamina::gpu {

void sumPrefixes(Queue& queue, std::uint32_t* numbers, Index count) {
  std::size_t bytes = 0;
  const auto scan = [&](void* room) {
    check(cub::DeviceScan::ExclusiveSum(room, bytes, numbers, static_cast<int>(count), queue.stream().get()),
          "summing");
  };
  // Without room, it only says how much it needs.
  scan(nullptr);
  scan(queue.room(static_cast<Index>(bytes)));
}

}  // namespace lamina::gpu
