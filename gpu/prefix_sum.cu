#include <cub/device/device_scan.cuh>

#include "gpu/prefix_sum.h"

namespace lamina::gpu {

void sumPrefixes(Queue& queue, std::uint32_t* numbers, Index count) {
  queue.withRoom("summing", [&](void* room, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(room, bytes, numbers, static_cast<int>(count), queue.stream().get());
  });
}

}  // namespace lamina::gpu
