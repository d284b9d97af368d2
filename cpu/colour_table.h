#pragma once

#include <span>
#include <vector>

#include "ops/shade.h"

namespace lamina::cpu {

/// The pixels that a shading gives to samples of one type: exactly those of Contrast, but mostly looked up.
class ColourTable {
 public:
  ColourTable(const Shading& shading, SampleType type);

  bool isFor(const Shading& shading, SampleType type) const { return type == type_ && shading == shading_; }

  /// pixels[i] becomes the colour of sample columns[i] of `row`.
  void shade(const std::byte* row, std::span<const Index> columns, std::uint32_t* pixels) const;

 private:
  std::uint32_t pixelFor(double value) const {
    return packPixel(shading_.colours[contrast_.entryFor(value)]);
  }

  Shading shading_;
  SampleType type_;
  Contrast contrast_;
  /// For types of up to 16 bits, one for each bit pattern. For others, one for each of many equal cells of
  /// the range, or 0 where the colour changes within the cell.
  std::vector<std::uint32_t> pixels_;
};

}  // namespace lamina::cpu
