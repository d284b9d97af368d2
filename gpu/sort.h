#pragma once

#include "gpu/queue.h"

namespace lamina::gpu {

/// Queues the sorting of `count` indices on the device by their keys, which lie `stride_bytes` apart.
void sortIndices(Queue& queue, std::uint32_t* indices, Index count, const std::uint64_t* keys,
                 Index stride_bytes);

}  // namespace lamina::gpu
