#pragma once

/// Marks a function that both back ends call.
#ifdef __CUDACC__
#define LAMINA_HD __host__ __device__ __forceinline__
#else
#define LAMINA_HD inline
#endif
