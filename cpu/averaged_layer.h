#pragma once

#include "cpu/colour_table.h"

namespace lamina::cpu {

/// A layer in a viewport whose pixels each cover several voxels, and are the mean of their colours.
class AveragedLayer {
 public:
  /// What one thread keeps from row to row.
  struct Scratch {
    std::vector<std::uint32_t> colours{};
    /// The row of voxels that `colours` has.
    Index row = -1;
    std::vector<float> column_sums{};
    std::vector<float> means{};
  };

  /// `pixels` are those of a row whose middles lie over the block. There is at least one.
  AveragedLayer(const Block& block, const ColourTable& colours, const Viewport& viewport, Range pixels);

  /// Writes those pixels of a row whose middle lies over the block.
  void shade(int row, Scratch& scratch, std::uint32_t* pixels) const;

 private:
  const Block& block_;
  const ColourTable& colours_;
  Viewport viewport_;
  /// The block's columns that are on show.
  std::vector<Index> columns_;
  /// For each pixel, where it begins in `columns_`, and `taps_` weights from there on.
  std::vector<Index> firsts_;
  std::vector<float> weights_;
  Index taps_ = 1;
};

}  // namespace lamina::cpu
