#include "io/zarr/pyramid.h"

#include "core/saturate.h"
#include "io/planes.h"

namespace lamina::io::zarr {
namespace {

template <class T>
T meanOfFour(T a, T b, T c, T d) {
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
    return static_cast<T>((a + b + c + d + 2) >> 2);
  } else {
    const auto quarter = [](T value) { return static_cast<double>(value) / 4; };
    return saturate<T>(quarter(a) + quarter(b) + quarter(c) + quarter(d));
  }
}

template <class T>
void averageRows(const T* upper, const T* lower, Index width, T* to) {
  for (Index x = 0; x < width / 2; ++x)
    to[x] = meanOfFour(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
  if (const Index last = width - 1; last % 2 == 0)
    to[last / 2] = meanOfFour(upper[last], upper[last], lower[last], lower[last]);
}

template <class T>
void widenToHoldRow(Interval& range, const T* row, Index width) {
  using Value = std::conditional_t<std::is_integral_v<T>, T, double>;
  Value low = std::numeric_limits<Value>::max();
  Value high = std::numeric_limits<Value>::lowest();
  for (Index x = 0; x < width; ++x) {
    const auto value = static_cast<Value>(row[x]);
    if (!std::is_integral_v<T> && !std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  range = {std::min(range.low, static_cast<double>(low)), std::max(range.high, static_cast<double>(high))};
}

}  // namespace

std::vector<Level> pyramidOf(const Shape& shape) {
  constexpr Index kLongestChunkSide = 1024;
  constexpr Index kThumbnailSide = 128;
  // Chunks at the edge are stored in full, so a side is cut into equal parts.
  const auto chunk_side = [](Index side) { return divideUp(side, divideUp(side, kLongestChunkSide)); };
  std::vector<Level> levels;
  for (Shape level = shape;; level.y = divideUp(level.y, 2), level.x = divideUp(level.x, 2)) {
    levels.push_back({level, {.y = chunk_side(level.y), .x = chunk_side(level.x)}});
    if (std::max(level.y, level.x) <= kThumbnailSide) return levels;
  }
}

bool averages(const StackInfo& info) {
  return info.kind == StackKind::Intensity && info.type != SampleType::Float16;
}

void halve(const PlaneView& from, const PlaneView& to, bool average) {
  if (!average) return gatherSamples(from.data, 2 * from.pitch_bytes, Index{2} * sampleBytes(from.type), to);
  visitType(from.type, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      for (Index y = 0; y < to.height; ++y) {
        averageRows(from.row<T>(2 * y), from.row<T>(std::min(2 * y + 1, from.height - 1)), from.width,
                    to.row<T>(y));
      }
    }
  });
}

void widenToHold(Interval& range, const PlaneView& plane) {
  visitType(plane.type, [&]<class T>(T) {
    for (Index y = 0; y < plane.height; ++y) widenToHoldRow(range, plane.row<T>(y), plane.width);
  });
}

}  // namespace lamina::io::zarr
