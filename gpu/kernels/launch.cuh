#pragma once

#include <cuda_runtime.h>

#include "gpu/queue.h"
#include "ops/backend.h"

namespace lamina::gpu {

/// The first parameter of every kernel. CUDA's grids end at 65,535 in y and z, so a larger one is launched in
/// parts.
struct GridPart {
  int first_z;
  int first_y;

  /// The block's place in the whole grid.
  __device__ Zyx<int> block() const {
    return {first_z + static_cast<int>(blockIdx.z), first_y + static_cast<int>(blockIdx.y),
            static_cast<int>(blockIdx.x)};
  }
  /// The thread's place in the whole grid.
  __device__ Zyx<int> thread() const {
    const auto [z, y, x] = block();
    return {static_cast<int>(z * blockDim.z + threadIdx.z), static_cast<int>(y * blockDim.y + threadIdx.y),
            static_cast<int>(x * blockDim.x + threadIdx.x)};
  }
};

struct Grid {
  Zyx<Index> blocks;
  dim3 threads;
  Index shared_bytes = 0;

  /// Enough blocks for `size` voxels, where each thread takes `per_thread` of them.
  static Grid covering(const Zyx<Index>& size, dim3 threads, const Zyx<Index>& per_thread = {1, 1, 1}) {
    return {{divideUp(size.z, threads.z * per_thread.z), divideUp(size.y, threads.y * per_thread.y),
             divideUp(size.x, threads.x * per_thread.x)},
            threads};
  }
};

/// For kernels in which a warp holds a stretch of a row, `width` columns to a thread, and its threads pass
/// values to each other. Those at its ends hold only the margin.
struct WarpRow {
  int margin_threads;
  int width;

  WarpRow(Index radius_x, int columns_per_thread)
      : margin_threads(divideUp(radius_x, columns_per_thread)), width(columns_per_thread) {}

  /// The columns that a warp writes.
  LAMINA_HD int columns() const { return (32 - 2 * margin_threads) * width; }
  /// Warps lie one below the other in a block.
  Grid grid(const Zyx<Index>& size, int rows_per_warp, unsigned warps) const {
    return {{size.z, divideUp(size.y, rows_per_warp * warps), divideUp(size.x, columns())}, {32, warps}};
  }
  __device__ int x() const { return blockIdx.x * columns() + (threadIdx.x - margin_threads) * width; }
  __device__ bool writes() const { return threadIdx.x - margin_threads < 32U - 2 * margin_threads; }
};

/// The limit belongs to the kernel, which other threads launch with other sizes. So all set the most.
inline void allowAllSharedMemory(const void* kernel) {
  constexpr const char* kDoing = "reserving shared memory";
  int card = 0;
  int most_bytes = 0;
  cudaFuncAttributes attributes{};
  check(cudaGetDevice(&card), kDoing);
  check(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, card), kDoing);
  check(cudaFuncGetAttributes(&attributes, kernel), kDoing);
  most_bytes -= static_cast<int>(attributes.sharedSizeBytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes), kDoing);
}

/// The one place where kernels are launched.
template <class... Parameters>
void launchKernel(const Stream& stream, const Grid& grid, void (*kernel)(GridPart, Parameters...),
                  std::type_identity_t<Parameters>... arguments) {
  constexpr Index kMostBlocks = 65535;
  constexpr Index kSharedBytesWithoutAsking = 48 << 10;
  if (grid.shared_bytes > kSharedBytesWithoutAsking)
    allowAllSharedMemory(reinterpret_cast<const void*>(kernel));
  for (Index z = 0; z < grid.blocks.z; z += kMostBlocks) {
    for (Index y = 0; y < grid.blocks.y; y += kMostBlocks) {
      const dim3 blocks(grid.blocks.x, std::min(kMostBlocks, grid.blocks.y - y),
                        std::min(kMostBlocks, grid.blocks.z - z));
      GridPart part{static_cast<int>(z), static_cast<int>(y)};
      void* pointers[] = {&part, &arguments...};
      check(cudaLaunchKernel(kernel, blocks, grid.threads, pointers, grid.shared_bytes, stream.get()),
            "launching a kernel");
    }
  }
}

}  // namespace lamina::gpu
