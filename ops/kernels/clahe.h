#pragma once

#include <cfloat>
#include <cmath>
#include <vector>

#include "core/box.h"
#include "core/saturate.h"

// Contrast-limited adaptive histogram equalisation, slice by slice, with the arithmetic of cv::CLAHE. Each
// tile has a table from bins to new values, and a voxel blends the tables of the four nearest tiles.
namespace lamina {

/// The tiles along one axis. The last ones may reach beyond the stack, which is mirrored there.
struct TileAxis {
  /// The two nearest tiles.
  struct Blend {
    int first = 0;
    int second = 0;
    /// Of the second.
    float weight = 0;
  };

  int length = 1;
  int tile_size = 1;
  int tiles = 1;

  LAMINA_HD int mirrored(int index) const {
    if (index < length) return index;
    return length == 1 ? 0 : std::abs(2 * (length - 1) - index);
  }

  LAMINA_HD Blend blendAt(int index) const {
    const float place = static_cast<float>(index) * (1 / static_cast<float>(tile_size)) - 0.5F;
    const float whole = std::floor(place);
    const auto tile = static_cast<int>(whole);
    return {std::max(tile, 0), std::min(tile + 1, tiles - 1), place - whole};
  }
};

/// The tiles whose tables are at hand. Those are the rows of a uint16 block, which count from 0.
struct TileWindow {
  TileAxis y{};
  TileAxis x{};
  Range rows{};
  Range columns{};

  LAMINA_HD Index tableOf(Index row, Index column) const {
    return (row - rows.begin) * columns.size() + column - columns.begin;
  }
};

/// How the values of one slice fall into bins, and how the entries of its tables become values again.
struct GreyBins {
  int count = 0;
  /// A table holds `stored` bins from `first` on. No voxel falls outside them.
  int first = 0;
  int stored = 0;
  /// A bin spans many values, and its entry is for its upper edge.
  bool interpolated = false;
  /// The lower edge of bin 0.
  float origin = 0;
  float bins_per_value = 1;
  /// The last entry of a full table.
  int top = 0;
  /// The value of an entry of 0.
  float low = 0;
  float value_per_entry = 1;

  /// Other voxels are left as they are.
  template <class T>
  LAMINA_HD static bool counts(T value) {
    return std::is_integral_v<T> || std::fabs(static_cast<float>(value)) <= FLT_MAX;
  }

  LAMINA_HD float placeOf(float value) const {
    return std::min((value - origin) * bins_per_value, static_cast<float>(count));
  }
  LAMINA_HD int binAt(float place) const { return std::min(static_cast<int>(place), count - 1); }
  /// Where a value's bin is in a table.
  template <class T>
  LAMINA_HD int slotOf(T value) const {
    return (interpolated ? binAt(placeOf(value)) : static_cast<int>(value)) - first;
  }
};

/// Makes a tile's table from its histogram, whose counts are cut off at a limit. What is cut off is shared
/// among all bins.
class ClippedHistogram {
 public:
  LAMINA_HD static int limitFor(double clip, int voxels, const GreyBins& bins) {
    return clip > 0 ? static_cast<int>(std::max(1.0, std::min<double>(clip * voxels / bins.count, voxels)))
                    : voxels;
  }

  /// `kept` of the tile's `voxels` are within the limit. A tile with none gets an even ramp.
  LAMINA_HD ClippedHistogram(int voxels, int kept, const GreyBins& bins) {
    const int total = voxels > 0 ? voxels : bins.count;
    each_ = (total - kept) / bins.count;
    rest_ = (total - kept) % bins.count;
    stride_ = static_cast<float>(rest_ > 0 ? bins.count / rest_ : bins.count);
    scale_ = static_cast<float>(bins.top) / static_cast<float>(total);
  }

  /// `kept` sums the cut counts up to and with `bin`.
  LAMINA_HD std::uint16_t entry(int bin, int kept) const {
    // One more goes to every so many bins, while the rest lasts. Below 2^16 this division truncates exactly.
    const int extra = static_cast<int>(static_cast<float>(bin) / stride_) + 1;
    const int sum = kept + each_ * (bin + 1) + (extra < rest_ ? extra : rest_);
    return saturate<std::uint16_t>(static_cast<float>(sum) * scale_);
  }

 private:
  int each_;
  int rest_;
  float stride_;
  float scale_;
};

/// From a kernel type to the tables of a window. The input holds all voxels of those tiles.
struct TabulateTiles {
  TileWindow window{};
  /// The limit, as a multiple of the mean count. 0 is none.
  double clip = 0;
  /// For each slice of the output.
  std::vector<GreyBins> bins{};
};

/// From a kernel type, and the tables as a second input. It writes only `columns` of the output.
struct EqualiseTiles {
  /// Of the nearest tiles: upper left, upper right, lower left, lower right.
  using Tables = std::array<const std::uint16_t*, 4>;

  TileWindow window{};
  Range columns{};
  std::vector<GreyBins> bins{};

  /// `down` and `across` are the weights of the two Blends.
  template <class T>
  LAMINA_HD static float apply(T value, const GreyBins& bins, const Tables& tables, float down,
                               float across) {
    if (!GreyBins::counts(value)) return value;
    const auto blend = [&](int slot) {
      const auto at = [&](int corner) { return static_cast<float>(tables[corner][slot]); };
      return (at(0) * (1 - across) + at(1) * across) * (1 - down) +
             (at(2) * (1 - across) + at(3) * across) * down;
    };
    const int slot = bins.slotOf(value);
    if (!bins.interpolated) return blend(slot);
    const float lower = slot > 0 ? blend(slot - 1) : 0;
    const float entry = lower + (blend(slot) - lower) * (bins.placeOf(value) - static_cast<float>(slot));
    return bins.low + entry * bins.value_per_entry;
  }
};

}  // namespace lamina
