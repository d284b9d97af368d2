#pragma once

#include "gpu/queue.h"

namespace lamina::gpu {

/// Queues the replacement of each of fewer than 2^31 numbers on the device by the sum of those before it.
void sumPrefixes(Queue& queue, std::uint32_t* numbers, Index count);

}  // namespace lamina::gpu
