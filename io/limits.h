#pragma once

#include <filesystem>
#include <initializer_list>
#include <limits>

#include "core/stack_info.h"

// The limits of docs/formats.md, and arithmetic for sizes that come from a header.
namespace lamina::io {

inline constexpr Index kMaxSide = Index{1} << 24;
inline constexpr Index kMaxChannels = Index{1} << 16;
inline constexpr Index kMaxPlanes = Index{1} << 24;
/// The channels of all the series of a file together.
inline constexpr Index kMaxSeriesChannels = Index{1} << 18;
inline constexpr Index kMaxStackBytes = Index{1} << 56;
inline constexpr Index kMaxMetadataBytes = Index{1} << 28;

/// What a size becomes when it overflows or has a negative part. It stays so, and fits in no file and under
/// no limit, so one comparison at the end checks a whole calculation.
inline constexpr Index kTooLarge = std::numeric_limits<Index>::max();

constexpr Index checkedProduct(std::initializer_list<Index> factors) {
  Index product = 1;
  for (const Index factor : factors) {
    if (factor < 0 || factor == kTooLarge || (factor > 0 && product > (kTooLarge - 1) / factor))
      return kTooLarge;
    product *= factor;
  }
  return product;
}

constexpr Index checkedSum(std::initializer_list<Index> terms) {
  Index sum = 0;
  for (const Index term : terms) {
    if (term < 0 || sum > kTooLarge - term) return kTooLarge;
    sum += term;
  }
  return sum;
}

/// Throws Error if a length is below 1 or the stack is beyond the limits. After this its sizes cannot
/// overflow.
void checkLimits(const std::filesystem::path& path, const Shape& shape, SampleType type);

/// Throws Error if `channels` is beyond kMaxSeriesChannels.
void checkSeriesLimit(const std::filesystem::path& path, Index channels);

}  // namespace lamina::io
