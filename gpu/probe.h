#pragma once

#include <cuda_runtime_api.h>

namespace lamina::gpu {

/// The first card, once it has been shown to run this build's code. Throws DeviceError, with the reason and
/// the remedy.
cudaDeviceProp openCard();

}  // namespace lamina::gpu
