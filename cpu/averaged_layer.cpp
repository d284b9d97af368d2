// Each voxel on show is looked up once. Rows are added up in vectors, and then each pixel's columns are.

#include "cpu/averaged_layer.h"

#include <numeric>

#include "cpu/simd/instruction_set.h"

namespace lamina::cpu {
namespace {

constexpr Index kPixelBytes = 4;

/// Just below full size there are many pixels with few columns each, so those counts are compiled in. With 0,
/// it is `taps`.
template <Index kTaps>
void addColumns(std::span<const Index> firsts, const float* weights, Index taps, const float* __restrict sums,
                float* __restrict means) {
  for (const Index first : firsts) {
    std::array<float, kPixelBytes> mean{};
    for (Index tap = 0; tap < (kTaps > 0 ? kTaps : taps); ++tap) {
      const float weight = *weights++;
      for (Index part = 0; part < kPixelBytes; ++part)
        mean[part] += weight * sums[(first + tap) * kPixelBytes + part];
    }
    for (Index part = 0; part < kPixelBytes; ++part) *means++ = mean[part];
  }
}

}  // namespace

AveragedLayer::AveragedLayer(const Block& block, const ColourTable& colours, const Viewport& viewport,
                             Range pixels)
    : block_(block), colours_(colours), viewport_(viewport) {
  std::vector<Cover> covers;
  covers.reserve(pixels.size());
  for (Index pixel = pixels.begin; pixel < pixels.end; ++pixel) {
    covers.push_back(Cover::of(static_cast<int>(pixel), viewport.left, viewport.zoom, block.box.x));
    taps_ = std::max(taps_, covers.back().voxels.size());
  }
  const Range shown{covers.front().voxels.begin, covers.back().voxels.end};
  columns_.resize(shown.size());
  std::iota(columns_.begin(), columns_.end(), shown.begin - block.box.x.begin);
  for (const Cover& cover : covers) {
    firsts_.push_back(cover.voxels.begin - shown.begin);
    for (Index x = cover.voxels.begin; x < cover.voxels.begin + taps_; ++x)
      weights_.push_back(x < cover.voxels.end ? cover.weightOf(x) : 0);
  }
}

void AveragedLayer::shade(int row, Scratch& scratch, std::uint32_t* pixels) const {
  const Index bytes = std::ssize(columns_) * kPixelBytes;
  scratch.colours.resize(columns_.size());
  // What lies beyond the columns stays 0.
  scratch.column_sums.resize(bytes + taps_ * kPixelBytes);
  scratch.means.resize(firsts_.size() * kPixelBytes);
  float* sums = scratch.column_sums.data();

  const Cover cover = Cover::of(row, viewport_.top, viewport_.zoomDown(), block_.box.y);
  for (Index y = cover.voxels.begin; y < cover.voxels.end; ++y) {
    if (y != scratch.row)
      colours_.shade(block_.hostView<std::byte>().row(block_.box.z.begin, y), columns_,
                     scratch.colours.data());
    scratch.row = y;
    vectorised([=, first = y == cover.voxels.begin, weight = cover.weightOf(y),
                parts = reinterpret_cast<std::uint8_t*>(scratch.colours.data())] {
      for (Index i = 0; i < bytes; ++i)
        sums[i] = (first ? 0 : sums[i]) + weight * static_cast<float>(parts[i]);
    });
  }

  vectorised([firsts = std::span(firsts_), weights = weights_.data(), taps = taps_, sums,
              means = scratch.means.data()] {
    if (taps == 2) return addColumns<2>(firsts, weights, taps, sums, means);
    if (taps == 3) return addColumns<3>(firsts, weights, taps, sums, means);
    addColumns<0>(firsts, weights, taps, sums, means);
  });
  vectorised([from = scratch.means.data(), count = std::ssize(scratch.means),
              to = reinterpret_cast<std::uint8_t*>(pixels)] {
    for (Index i = 0; i < count; ++i) to[i] = nearestByte(from[i]);
  });
}

}  // namespace lamina::cpu
