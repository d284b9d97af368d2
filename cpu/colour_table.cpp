#include "cpu/colour_table.h"

namespace lamina::cpu {
namespace {

/// A power of two, so that finding a cell rounds nothing.
constexpr int kCells = 1 << 14;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;

}  // namespace

ColourTable::ColourTable(const Shading& shading, SampleType type)
    : shading_(shading), type_(type), contrast_(Contrast::of(shading)) {
  visitType(type, [&]<class T>(T) {
    if constexpr (sizeof(T) <= 2) {
      pixels_.resize(std::size_t{1} << 8 * sizeof(T));
      for (std::size_t bits = 0; bits < pixels_.size(); ++bits) {
        pixels_[bits] = pixelFor(static_cast<double>(std::bit_cast<T>(static_cast<BitsOf<T>>(bits))));
      }
    }
  });
  if (!pixels_.empty()) return;

  // The last cell is for all that lies above the range.
  const Contrast of_cells{0, 1.0 / kCells, contrast_.gamma};
  for (int cell = 0; cell <= kCells; ++cell) {
    const int entry = of_cells.entryFor(cell);
    pixels_.push_back(entry == of_cells.entryFor(cell + 1) ? packPixel(shading.colours[entry]) : 0);
  }
}

void ColourTable::shade(const std::byte* row, std::span<const Index> columns, std::uint32_t* pixels) const {
  const std::uint32_t* table = pixels_.data();
  visitType(type_, [&]<class T>(T) {
    const auto* samples = reinterpret_cast<const T*>(row);
    for (const Index column : columns) {
      if constexpr (sizeof(T) <= 2) {
        *pixels++ = table[std::bit_cast<BitsOf<T>>(samples[column])];
      } else {
        const auto value = static_cast<double>(samples[column]);
        const float cell = static_cast<float>((value - contrast_.low) * contrast_.scale) * kCells;
        // In this order, NaN gives 0.
        const std::uint32_t pixel = table[static_cast<int>(std::min(std::max(0.0F, cell), float{kCells}))];
        *pixels++ = pixel != 0 ? pixel : pixelFor(value);
      }
    }
  });
}

}  // namespace lamina::cpu
