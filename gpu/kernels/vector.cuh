#pragma once

#include <bit>

#include "core/saturate.h"
#include "core/stack_view.h"

namespace lamina::gpu {

/// Neighbours in a row, which move in the widest loads and stores that there are. Blocks are aligned and
/// padded for it.
template <class T, int kWidth>
struct alignas(sizeof(T) * kWidth < 16 ? sizeof(T) * kWidth : 16) Vector {
  T lanes[kWidth];
};

/// A pointer that came out of a table could point anywhere, for all the compiler knows, and would get slower
/// loads.
template <class T>
__device__ __forceinline__ T* inDeviceMemory(T* pointer) {
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

template <int kWidth, class T>
__device__ __forceinline__ Vector<std::remove_const_t<T>, kWidth> loadVector(T* first) {
  return *inDeviceMemory(reinterpret_cast<const Vector<std::remove_const_t<T>, kWidth>*>(first));
}

template <class T, int kWidth>
__device__ __forceinline__ void storeVector(T* first, const Vector<T, kWidth>& vector) {
  *inDeviceMemory(reinterpret_cast<Vector<T, kWidth>*>(first)) = vector;
}

/// saturate(), in one instruction.
template <class T>
__device__ __forceinline__ T narrow(float value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    unsigned short bits;
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      asm("cvt.rni.sat.u8.f32 %0, %1;" : "=h"(bits) : "f"(value));
    } else if constexpr (std::is_same_v<T, std::uint16_t>) {
      asm("cvt.rni.sat.u16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    } else {
      static_assert(std::is_same_v<T, std::int16_t>);
      asm("cvt.rni.sat.s16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    }
    return static_cast<T>(bits);
  }
}

/// A view for inner loops, with 32-bit coordinates that count from the first voxel of a kernel's output.
/// Only a byte offset needs 64 bits.
template <class T>
struct LocalView {
  std::byte* const* table;
  int pitch_bytes;
  /// The first and the last voxel that the view holds.
  Zyx<int> first;
  Zyx<int> last;

  LocalView(const StackView<T>& view, const Box& output) : table(view.table), pitch_bytes(view.pitch_bytes) {
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = view.box.origin()[axis] - output.origin()[axis];
      last[axis] = first[axis] + view.box.size()[axis] - 1;
    }
  }
  /// Of the output itself.
  explicit LocalView(const StackView<T>& view) : LocalView(view, view.box) {}

  __device__ bool holds(int z, int y, int x) const { return z <= last.z && y <= last.y && x <= last.x; }
  __device__ int nearestX(int x) const { return min(max(x, first.x), last.x); }
  __device__ int nearestY(int y) const { return min(max(y, first.y), last.y); }

  /// Column x of the top row of the nearest slice that there is.
  __device__ T* top(int z, int x) const {
    const std::byte* const* entry = inDeviceMemory(table) + (min(max(z, first.z), last.z) - first.z);
    return inDeviceMemory(reinterpret_cast<T*>(const_cast<std::byte*>(*entry)) + (x - first.x));
  }
  /// From a voxel, so many rows down. The view must hold that row.
  __device__ T* below(T* voxel, unsigned rows) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(voxel) +
                                std::uint64_t{rows} * static_cast<unsigned>(pitch_bytes));
  }
  /// From a voxel of the top row down to the nearest row that there is.
  __device__ T* down(T* top, int y) const { return below(top, nearestY(y) - first.y); }
  /// The nearest slice and row. `x` is taken as it is.
  __device__ T* at(int z, int y, int x) const { return down(top(z, x), y); }

  /// The nearest voxels to those from `x` on, which is a multiple of kWidth.
  template <int kWidth>
  __device__ Vector<std::remove_const_t<T>, kWidth> nearestVector(int z, int y, int x) const {
    T* row = at(z, y, 0);
    if (x >= first.x && x + kWidth - 1 <= last.x) return loadVector<kWidth>(row + x);
    Vector<std::remove_const_t<T>, kWidth> vector;
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane) vector.lanes[lane] = row[nearestX(x + lane)];
    return vector;
  }

  /// For a kernel that learns the type of its samples only when it runs.
  template <class Other>
  __device__ LocalView<Other> as() const {
    return __builtin_bit_cast(LocalView<Other>, *this);
  }
};

}  // namespace lamina::gpu
