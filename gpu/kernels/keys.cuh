#pragma once

#include "gpu/kernels/vector.cuh"
#include "ops/kernels/ordered_bits.h"

// Filters that only compare values work on keys, which are in the same order. The keys of all integer types
// are unsigned and 16 bits wide, and two share a register. A float is its own word.
namespace lamina::gpu {

inline constexpr int kVectorWidth = 8;

template <class T>
using WordOf = std::conditional_t<std::is_same_v<T, float>, float, unsigned>;
template <class T>
inline constexpr int kLanesInWord = std::is_same_v<T, float> ? 1 : 2;
template <class T>
inline constexpr int kWordsInVector = kVectorWidth / kLanesInWord<T>;
template <class T>
using KeyVector = Vector<WordOf<T>, kWordsInVector<T>>;
/// What turns two values into their keys, and back.
template <class T>
inline constexpr unsigned kSignBits = std::is_same_v<T, std::int16_t> ? 0x80008000U : 0;

// clang-format off
#if __CUDA_ARCH__ >= 900
inline constexpr bool kPacksComparisons = true;
__device__ inline unsigned least(unsigned a, unsigned b) { return __vminu2(a, b); }
__device__ inline unsigned greatest(unsigned a, unsigned b) { return __vmaxu2(a, b); }
__device__ inline unsigned least(unsigned a, unsigned b, unsigned c) { return __vimin3_u16x2(a, b, c); }
__device__ inline unsigned greatest(unsigned a, unsigned b, unsigned c) { return __vimax3_u16x2(a, b, c); }
#else
inline constexpr bool kPacksComparisons = false;
// Older cards compare the upper lanes as they are, and the lower ones after a shift, which the multiplier can do.
// That leaves the integer unit 3 instructions of the 5 in CUDA's own form.
__device__ inline unsigned upperLanes(unsigned low, unsigned high) { return __byte_perm(low, high, 0x7632); }
__device__ inline unsigned least(unsigned a, unsigned b) { return upperLanes(min(a << 16, b << 16), min(a, b)); }
__device__ inline unsigned greatest(unsigned a, unsigned b) { return upperLanes(max(a << 16, b << 16), max(a, b)); }
__device__ inline unsigned least(unsigned a, unsigned b, unsigned c) {
  return upperLanes(min(min(a << 16, b << 16), c << 16), min(min(a, b), c));
}
__device__ inline unsigned greatest(unsigned a, unsigned b, unsigned c) {
  return upperLanes(max(max(a << 16, b << 16), c << 16), max(max(a, b), c));
}
#endif
// These skip NaN.
__device__ inline float least(float a, float b) { return fminf(a, b); }
__device__ inline float greatest(float a, float b) { return fmaxf(a, b); }
__device__ inline float least(float a, float b, float c) { return fminf(fminf(a, b), c); }
__device__ inline float greatest(float a, float b, float c) { return fmaxf(fmaxf(a, b), c); }
// clang-format on

/// The word that begins kLanes into `word`, where `next` follows it in the row.
template <int kLanes, class Word>
__device__ __forceinline__ Word shiftedLeft(Word word, Word next) {
  if constexpr (kLanes == 0) {
    return word;
  } else if constexpr (kLanes == kLanesInWord<Word>) {
    return next;
  } else {
    return __byte_perm(word, next, 0x5432);
  }
}

template <class T>
__device__ __forceinline__ WordOf<T> inEveryLane(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    return __byte_perm(value, 0, 0x1010) ^ kSignBits<T>;
  }
}

/// Masks for the words of a vector, with all bits set in the lanes after `last`.
template <class T>
__device__ __forceinline__ Vector<unsigned, kWordsInVector<T>> lanesAfter(int last) {
  Vector<unsigned, kWordsInVector<T>> masks;
#pragma unroll
  for (int i = 0; i < kWordsInVector<T>; ++i) {
    const int lane = i * kLanesInWord<T>;
    masks.lanes[i] = lane > last ? ~0U : lane + kLanesInWord<T> - 1 > last ? 0xFFFF0000U : 0;
  }
  return masks;
}

/// A vector's values as they lie in memory.
template <class T>
using RawVector = Vector<WordOf<T>, kVectorWidth * sizeof(T) / 4>;

template <class T>
__device__ __forceinline__ KeyVector<T> keysOfWords(const RawVector<T>& words) {
  if constexpr (std::is_same_v<T, float>) {
    return words;
  } else if constexpr (sizeof(T) == 2) {
    const auto& [a, b, c, d] = words.lanes;
    return {a ^ kSignBits<T>, b ^ kSignBits<T>, c ^ kSignBits<T>, d ^ kSignBits<T>};
  } else {
    const auto& [left, right] = words.lanes;
    return {__byte_perm(left, 0, 0x4140), __byte_perm(left, 0, 0x4342), __byte_perm(right, 0, 0x4140),
            __byte_perm(right, 0, 0x4342)};
  }
}

template <class T>
__device__ __forceinline__ KeyVector<T> packKeys(const Vector<T, kVectorWidth>& values) {
  return keysOfWords<T>(std::bit_cast<RawVector<T>>(values));
}

/// By whole words, since the compiler would take a vector of bytes apart and put it together again.
template <class T>
__device__ __forceinline__ KeyVector<T> loadKeys(const T* first) {
  return keysOfWords<T>(loadVector<sizeof(RawVector<T>) / 4>(reinterpret_cast<const WordOf<T>*>(first)));
}

template <class T>
__device__ __forceinline__ Vector<T, kVectorWidth> unpackKeys(const KeyVector<T>& keys) {
  if constexpr (std::is_same_v<T, float>) {
    return keys;
  } else {
    const auto& [a, b, c, d] = keys.lanes;
    if constexpr (sizeof(T) == 2) {
      return std::bit_cast<Vector<T, kVectorWidth>>(
          uint4{a ^ kSignBits<T>, b ^ kSignBits<T>, c ^ kSignBits<T>, d ^ kSignBits<T>});
    } else {
      return std::bit_cast<Vector<T, kVectorWidth>>(
          uint2{__byte_perm(a, b, 0x6420), __byte_perm(c, d, 0x6420)});
    }
  }
}

/// One value as an unsigned integer of its own width, in the same order.
template <class T>
__device__ __forceinline__ unsigned keyOf(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return orderedBits(value);
  } else {
    return value - std::numeric_limits<T>::lowest();
  }
}

template <class T>
__device__ __forceinline__ T valueOfKey(unsigned key) {
  if constexpr (std::is_same_v<T, float>) {
    return fromOrderedBits(key);
  } else {
    return static_cast<T>(static_cast<int>(key) + std::numeric_limits<T>::lowest());
  }
}

}  // namespace lamina::gpu
