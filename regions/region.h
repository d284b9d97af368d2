#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/slice_area.h"
#include "core/stack_info.h"

namespace lamina::regions {

using Point = SlicePoint;
using Path = SlicePath;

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
