#pragma once

#include <atomic>
#include <bit>

#include "core/stack_view.h"
#include "ops/backend.h"
#include "ops/kernels/flat_array.h"

// The methods in this folder are written once for both back ends, as passes of many small independent tasks.
// Each back end has an Executor that runs a pass, and the next begins when it has ended:
//
//   view<T>(block)                  a StackView, which is good for the next few passes
//   send(vector)                    a copy in the back end's memory, which is good until the next
//   allocate(shape)                 a block of the pool
//   forEach(box, task)              task(z, y, x)
//   forEach(count, task)            task(i)
//   sum(box, task)                  the sum of task(z, y, x)
//   collect<T>(count, task)         a vector of task(i)
//   accumulate(numbers, count)      gives each the sum of those before it
//   gather(box, table, wants, add)  see gather.h
//   putInOrder(table, count)        may sort the list of its entries in use by key, to spare the host
//
// A back end takes a method as its run() of a kernel with LAMINA_RUN_AS_METHOD.
#ifdef __CUDACC__
#define LAMINA_TASK __device__
#else
#define LAMINA_TASK
#endif
#ifdef __CUDA_ARCH__
#define LAMINA_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__CUDACC__) && !defined(__clang__)
#define LAMINA_UNROLL _Pragma("GCC unroll 32")
#else
#define LAMINA_UNROLL
#endif

namespace lamina::methods {

// For memory that other tasks of the same pass change. None of these orders other accesses.
// clang-format off
#ifdef __CUDA_ARCH__
template <class T> using CudaWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
template <class T> LAMINA_HD CudaWord<T>* word(T& shared) { return reinterpret_cast<CudaWord<T>*>(&shared); }

template <class T> LAMINA_HD T loadShared(T& shared) { return *static_cast<volatile T*>(&shared); }
LAMINA_HD std::uint32_t loadEarlier(std::uint32_t& shared) { return __ldca(&shared); }
template <class T> LAMINA_HD void storeShared(T& shared, T value) { *static_cast<volatile T*>(&shared) = value; }
template <class T> LAMINA_HD T addShared(T& shared, T value) { return atomicAdd(word(shared), CudaWord<T>{value}); }
template <class T> LAMINA_HD T replaceShared(T& shared, T old, T value) { return atomicCAS(word(shared), old, value); }
LAMINA_HD void raiseShared(std::uint32_t& shared, std::uint32_t value) { atomicMax(&shared, value); }

LAMINA_HD int bitsSet(std::uint32_t bits) { return __popc(bits); }
LAMINA_HD int lowestBit(std::uint32_t bits) { return __ffs(bits) - 1; }
LAMINA_HD int highestBit(std::uint32_t bits) { return 31 - __clz(bits); }
#else
inline constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

template <class T> LAMINA_HD T loadShared(T& shared) { return std::atomic_ref(shared).load(kRelaxed); }
/// May give any value that has been there during this pass, which lets a cache answer.
LAMINA_HD std::uint32_t loadEarlier(std::uint32_t& shared) { return loadShared(shared); }
template <class T> LAMINA_HD void storeShared(T& shared, T value) { std::atomic_ref(shared).store(value, kRelaxed); }
/// These two give what was there before. The second changes it only if that is `old`.
template <class T> LAMINA_HD T addShared(T& shared, T value) { return std::atomic_ref(shared).fetch_add(value, kRelaxed); }
template <class T> LAMINA_HD T replaceShared(T& shared, T old, T value) {
  std::atomic_ref(shared).compare_exchange_strong(old, value, kRelaxed);
  return old;
}
LAMINA_HD void raiseShared(std::uint32_t& shared, std::uint32_t value) {
  for (std::uint32_t seen = loadShared(shared); seen < value;) seen = replaceShared(shared, seen, value);
}

LAMINA_HD int bitsSet(std::uint32_t bits) { return std::popcount(bits); }
LAMINA_HD int lowestBit(std::uint32_t bits) { return std::countr_zero(bits); }
LAMINA_HD int highestBit(std::uint32_t bits) { return 31 - std::countl_zero(bits); }
#endif
// clang-format on

/// Neighbours in a row that move in one load or store.
template <class T>
struct alignas(16) Lanes {
  static constexpr int kCount = 16 / sizeof(T);

  T at[kCount];
};

/// The lanes from column `group` x Lanes<T>::kCount on.
template <class T>
LAMINA_HD Lanes<T>& lanesAt(const StackView<T>& view, Index z, Index y, Index group) {
  return *reinterpret_cast<Lanes<T>*>(&view.at(z, y, group * Lanes<T>::kCount));
}

/// A box with one column for every `width` of those of a block.
inline Box inGroups(Box box, Index width) {
  box.x = {box.x.begin / width, divideUp(box.x.end, width)};
  return box;
}

LAMINA_HD bool isInside(const Box& box, Index z, Index y, Index x) {
  return box.z.contains(z) && box.y.contains(y) && box.x.contains(x);
}

}  // namespace lamina::methods
