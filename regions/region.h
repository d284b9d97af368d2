#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.h"

namespace lamina::regions {

/// A place in a slice, from its top left corner: the first pixel covers 0 to 1, and its middle is at 0.5.
struct Point {
  double y = 0;
  double x = 0;

  bool operator==(const Point&) const = default;
};

using Path = std::vector<Point>;

/// No coordinate is further from 0. Up to here, a float holds every whole number.
inline constexpr double kFurthest = 1 << 24;
inline constexpr int kWidestLine = 1000;

enum class Kind : std::uint8_t { Rectangle, Ellipse, Polygon, Freehand, Line, Points };

/// The name in files, such as "ellipse".
std::string_view nameOf(Kind kind);
std::optional<Kind> parseKind(std::string_view name);

/// A part of a slice that somebody has marked.
struct Region {
  Kind kind = Kind::Rectangle;
  /// A rectangle or an ellipse has one path of two opposite corners, which count as the nearest whole
  /// numbers. Only a polygon or a freehand area may have several paths. Where these overlap they make a hole.
  std::vector<Path> paths{};
  std::string name{};
  /// Of a line: across how many pixels its profile is averaged.
  int width = 1;
  /// The slice and the time point that it is pinned to. Without one it is on all.
  std::optional<Index> z{};
  std::optional<Index> t{};
  /// The channel that ImageJ drew it in. It is only kept, since a region is measured in any.
  std::optional<Index> c{};
  std::optional<Rgb> colour{};

  bool isArea() const { return kind != Kind::Line && kind != Kind::Points; }
  bool isBoxed() const { return kind == Kind::Rectangle || kind == Kind::Ellipse; }
  bool operator==(const Region&) const = default;
};

using Regions = std::vector<Region>;

/// What is wrong with a region that came from a file, such as "it has no points". Empty if nothing is, which
/// all other functions take for granted.
std::string flawOf(const Region& region);

/// "Ellipse 3": the first such name that none of `others` has.
std::string freshName(Kind kind, const Regions& others);

}  // namespace lamina::regions
