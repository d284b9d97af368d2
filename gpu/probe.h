#pragma once

#include <cuda_runtime_api.h>

namespace lamina::gpu {

/// Makes a card the calling thread's, and shows that it runs this build's code. Throws DeviceError, with the
/// reason and the remedy.
cudaDeviceProp openCard(int number);

}  // namespace lamina::gpu
