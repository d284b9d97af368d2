#pragma once

namespace lamina::cpu {

/// The size of the vectors that Highway has chosen for this processor: 64 with AVX-512, 32 with AVX2, and
/// less otherwise.
int vectorBytes();

#if defined(__x86_64__) && defined(__GNUC__)

template <class Loops>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512vl,avx512dq,avx512bw")]] void withAvx512(Loops loops) {
  loops();
}

template <class Loops>
[[gnu::flatten, gnu::target("avx2,fma")]] void withAvx2(Loops loops) {
  loops();
}

#endif

/// Calls `loops`, compiled for the widest vectors that this processor has. It is for plain loops over the
/// per-voxel functions of ops/, which the compiler vectorises. Capture by value: to the compiler, a store of
/// bytes may change whatever a reference refers to.
template <class Loops>
void vectorised(Loops loops) {
#if defined(__x86_64__) && defined(__GNUC__)
  const int bytes = vectorBytes();
  if (bytes == 64) return withAvx512(loops);
  if (bytes == 32) return withAvx2(loops);
#endif
  loops();
}

}  // namespace lamina::cpu
