#pragma once

#include "gpu/queue.h"
#include "ops/backend.h"
#include "ops/kernels/footprint.h"

// Each queues the whole of a median filter, or says that the footprint is not for it.
namespace lamina::gpu {

bool tryMedianNetwork(Queue& queue, const Footprint& footprint, const Launch& launch);
bool tryMedianBitPlanes(Queue& queue, const Footprint& footprint, const Launch& launch);

}  // namespace lamina::gpu
