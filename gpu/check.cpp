#include "gpu/check.h"

#include "core/error.h"
#include "core/text.h"

namespace lamina::gpu {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  // Left in place, the error would be blamed on the next launch.
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(concat("Memory ran out while ", doing,
                             ". Close other programs that use the GPU, or use --device cpu."));
  }
  throw DeviceError(concat("The GPU failed while ", doing, ": ", cudaGetErrorString(status), " (",
                           cudaGetErrorName(status), ")."));
}

}  // namespace lamina::gpu
