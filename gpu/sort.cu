#include <cub/device/device_merge_sort.cuh>

#include "gpu/sort.h"

namespace lamina::gpu {
namespace {

struct HasLowerKey {
  const std::uint64_t* keys;
  Index stride;

  __device__ bool operator()(std::uint32_t one, std::uint32_t other) const {
    return keys[one * stride] < keys[other * stride];
  }
};

}  // namespace

void sortIndices(Queue& queue, std::uint32_t* indices, Index count, const std::uint64_t* keys,
                 Index stride_bytes) {
  if (count < 2) return;
  const HasLowerKey order{keys, stride_bytes / Index{sizeof(*keys)}};
  queue.withRoom("sorting", [&](void* room, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(room, bytes, indices, static_cast<int>(count), order,
                                          queue.stream().get());
  });
}

}  // namespace lamina::gpu
