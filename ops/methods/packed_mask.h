#pragma once

#include "ops/kernels/components.h"
#include "ops/methods/executor.h"

namespace lamina::methods {

/// Whole slices of a mask, with one bit to a voxel. The bits beyond the end of a row are 0.
struct PackedMask {
  std::uint32_t* words = nullptr;
  /// A column of this is a word.
  Box grid{};

  LAMINA_HD Index indexOf(Index z, Index y, Index word) const {
    return ((z - grid.z.begin) * grid.y.end + y) * grid.x.end + word;
  }
  /// The bits of the voxels to the left of those in a word, which is the `word`th of its row.
  LAMINA_HD std::uint32_t shifted(Index index, Index word) const {
    return words[index] << 1 | (word > 0 ? words[index - 1] >> 31 : 0);
  }
};

/// A bit for each byte that is not 0.
LAMINA_HD std::uint32_t packBytes(Lanes<std::uint8_t> bytes) {
  constexpr std::uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  std::uint32_t bits = 0;
  const auto halves = __builtin_bit_cast(Lanes<std::uint64_t>, bytes);
  for (int half = 0; half < 2; ++half) {
    const std::uint64_t tops = (((halves.at[half] & kLowBits) + kLowBits) | halves.at[half]) & ~kLowBits;
    // The product has each byte's top bit in its highest byte.
    bits |= static_cast<std::uint32_t>((tops >> 7) * 0x0102040810204080 >> 56) << 8 * half;
  }
  return bits;
}

/// Sets the bits of the foreground, or of the background, and gives their number.
template <class Executor>
Index pack(Executor& executor, const Block& mask, bool background, const PackedMask packed) {
  const auto bytes = executor.template view<std::uint8_t>(mask);
  const std::uint32_t flip = background ? ~0U : 0;
  return executor.sum(packed.grid, [=] LAMINA_TASK(Index z, Index y, Index word) {
    std::uint32_t bits =
        packBytes(lanesAt(bytes, z, y, 2 * word)) | packBytes(lanesAt(bytes, z, y, 2 * word + 1)) << 16;
    bits ^= flip;
    if (const Index left = bytes.box.x.end - 32 * word; left < 32) bits &= (1U << left) - 1;
    packed.words[packed.indexOf(z, y, word)] = bits;
    return bitsSet(bits);
  });
}

}  // namespace lamina::methods
