#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace lamina::gpu {

/// Throws OutOfMemory or DeviceError unless `status` is success. `doing` finishes "The GPU failed while ...".
void check(cudaError_t status, std::string_view doing);

}  // namespace lamina::gpu
