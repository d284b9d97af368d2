#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string>

namespace lamina {

/// A coordinate, a count or an offset.
using Index = std::int64_t;

constexpr Index divideUp(Index value, Index divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr Index roundUp(Index value, Index multiple) {
  return divideUp(value, multiple) * multiple;
}

/// One value for each of z, y and x.
template <class T>
struct Zyx {
  T z{};
  T y{};
  T x{};

  /// Axis 0 is z.
  constexpr T& operator[](int axis) { return axis == 0 ? z : axis == 1 ? y : x; }
  constexpr const T& operator[](int axis) const { return axis == 0 ? z : axis == 1 ? y : x; }
  bool operator==(const Zyx&) const = default;
};

/// The indices from `begin` up to, but without, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Index index) const { return begin <= index && index < end; }
  constexpr bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  constexpr Range grown(Index margin) const { return {begin - margin, end + margin}; }
  constexpr Range within(Range limits) const {
    return {std::max(begin, limits.begin), std::min(end, limits.end)};
  }
  constexpr bool operator==(const Range&) const = default;
};

/// A part of one volume, which is one channel at one time point.
struct Box {
  Index t = 0;
  Index c = 0;
  Range z{};
  Range y{};
  Range x{};

  constexpr Zyx<Index> origin() const { return {z.begin, y.begin, x.begin}; }
  constexpr Zyx<Index> size() const { return {z.size(), y.size(), x.size()}; }
  constexpr Index voxels() const { return z.size() * y.size() * x.size(); }
  constexpr Box withZ(Range slices) const { return {t, c, slices, y, x}; }
  constexpr Box slice(Index index) const { return withZ({index, index + 1}); }
  constexpr bool operator==(const Box&) const = default;
};

struct Shape {
  Index t = 1;
  Index c = 1;
  Index z = 1;
  Index y = 1;
  Index x = 1;

  constexpr Zyx<Index> size() const { return {z, y, x}; }
  constexpr Index planes() const { return t * c * z; }
  constexpr Index voxels() const { return planes() * y * x; }
  constexpr Box volume(Index time, Index channel) const { return {time, channel, {0, z}, {0, y}, {0, x}}; }
  constexpr bool operator==(const Shape&) const = default;

  /// Whether `box` has voxels, and all of them are in the stack.
  bool contains(const Box& box) const;
  /// `box` with a margin on every side, cut off where the stack ends.
  Box grow(const Box& box, const Zyx<Index>& margin) const;
};

/// "512 x 256 x 60, 2 channels, 5 time points": width first, as people say it.
std::string describe(const Shape& shape);

}  // namespace lamina
