#pragma once

#include "cpu/simd/exchange.h"
#include "ops/block.h"

namespace lamina::cpu {

/// Medians by a selection network, many columns at a time. It cannot skip NaN.
class NetworkMedian {
 public:
  /// For an output of `size`.
  NetworkMedian(const Footprint& footprint, SampleType type, const Zyx<Index>& size);

  double exchangesPerVoxel() const { return static_cast<double>(exchanges_.size()) / rows_; }
  /// The rows and columns of one run through the network. Tiles should be multiples of them.
  Index rows() const { return rows_; }
  Index columns() const { return place_bytes_ / sampleBytes(type_); }

  /// Writes `tile` of the output. Several threads may call this at once.
  void filter(const Block& input, const Block& output, const Box& tile) const;

 private:
  template <class T>
  void filterAs(const Block& input, const Block& output, const Box& tile) const;
  /// Where the keys of a row of the input are put, for offsets from the first row of a run.
  Index lineOffsetBytes(Index dz, Index dy) const;

  Zyx<Index> radius_;
  SampleType type_;
  Index rows_;
  Index place_bytes_ = 0;
  Index line_bytes_ = 0;
  /// The lines, and then the slots.
  Index memory_bytes_ = 0;
  /// Places here are offsets in bytes.
  std::vector<Exchange> exchanges_;
  std::vector<std::uint32_t> medians_;
};

}  // namespace lamina::cpu
