#pragma once

#include <cstdint>

// Each of these gives all 32 threads of a warp one result. Turing has no instruction for them.
namespace lamina::gpu {

#if __CUDA_ARCH__ >= 800
// clang-format off
__device__ inline unsigned warpSum(unsigned own) { return __reduce_add_sync(~0U, own); }
__device__ inline unsigned warpMax(unsigned own) { return __reduce_max_sync(~0U, own); }
__device__ inline unsigned warpOr(unsigned own) { return __reduce_or_sync(~0U, own); }
// clang-format on
#else
__device__ inline unsigned warpSum(unsigned own) {
  for (int step = 16; step > 0; step /= 2) own += __shfl_xor_sync(~0U, own, step);
  return own;
}
__device__ inline unsigned warpMax(unsigned own) {
  for (int step = 16; step > 0; step /= 2) own = max(own, __shfl_xor_sync(~0U, own, step));
  return own;
}
__device__ inline unsigned warpOr(unsigned own) {
  for (int step = 16; step > 0; step /= 2) own |= __shfl_xor_sync(~0U, own, step);
  return own;
}
#endif

/// Of numbers within 2^42 of 0.
__device__ inline std::int64_t warpWideSum(std::int64_t own) {
  return std::int64_t{static_cast<int>(warpSum(own >> 16))} * 0x10000 + warpSum(own & 0xFFFF);
}

}  // namespace lamina::gpu
