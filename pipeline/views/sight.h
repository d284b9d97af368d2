#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/orientation.h"
#include "core/sample_type.h"
#include "ops/ray_mode.h"

// The ways to look at a volume. pipeline/views/sighting.h turns them into pictures.
namespace lamina::views {

enum class View : std::uint8_t {
  XY,
  /// x runs right and z down.
  XZ,
  /// z runs right and y down, so that it can stand beside XY.
  YZ,
  /// Those three together. Where one picture is asked for, it is XY.
  Orthogonal,
  Oblique,
  Volume
};

enum class SlabMethod : std::uint8_t { Max, Mean, Min };

/// The names on the command line and in files, in the order of the enumerations.
inline constexpr std::array<std::string_view, 6> kViewNames = {"xy", "xz", "yz", "ortho", "oblique", "3d"};
inline constexpr std::array<std::string_view, 3> kSlabMethodNames = {"max", "mean", "min"};
inline constexpr std::array<std::string_view, 3> kRayModeNames = {"max", "translucent", "surface"};

/// As in `parseName<View>(kViewNames, "3d")`.
template <class Enum, std::size_t kCount>
std::optional<Enum> parseName(const std::array<std::string_view, kCount>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

/// Which voxels are seen.
struct Cut {
  View view = View::XY;
  /// With the slice on show, the voxel that every plane goes through. Without them, the middle.
  std::optional<Index> y{};
  std::optional<Index> x{};
  /// Of the slab around each plane, in the shortest side of a voxel. It ends where the stack does, so
  /// kWholeDepth gives a projection. Objects always take the maximum.
  Index thickness = 1;
  SlabMethod method = SlabMethod::Max;
  Orientation oblique{.turn = 0, .tilt = 30};

  static constexpr Index kWholeDepth = 1'000'000'000;

  /// The voxel of `shape` that is nearest to the crossing of the planes.
  Zyx<Index> crossing(const Shape& shape, Index z) const {
    const auto within = [](Index index, Index length) { return std::clamp<Index>(index, 0, length - 1); };
    return {within(z, shape.z), within(y.value_or(shape.y / 2), shape.y),
            within(x.value_or(shape.x / 2), shape.x)};
  }
  bool operator==(const Cut&) const = default;
};

/// A corner of the opacity curve. Both run from 0 to 1: the level through a channel's display range.
struct OpacityPoint {
  double level = 0;
  /// Of a layer as thick as a fiftieth of the volume's diagonal.
  double opacity = 0;

  bool operator==(const OpacityPoint&) const = default;
};

/// How the 3D view is drawn. It has no perspective, so a scale bar holds at every depth.
struct VolumeLook {
  RayMode mode = RayMode::Maximum;
  Orientation orientation{.turn = -30, .tilt = -20};
  /// At 1, the volume fits the picture however it is turned.
  double zoom = 1;
  /// Where the volume's centre is, from the middle of the picture, in its diagonals.
  double right = 0;
  double down = 0;
  /// In order of level. It is straight between the points, and level beyond them.
  std::vector<OpacityPoint> opacity{{0, 0}, {0.15, 0}, {0.5, 0.25}, {1, 0.8}};
  /// Where the surface is, from 0 to 1 through each channel's display range.
  double level = 0.35;
  /// The part that is drawn, from 0 to 1 along each axis.
  Zyx<Interval> clip{{0, 1}, {0, 1}, {0, 1}};
  /// The edges of that part, and the directions of x, y and z.
  bool axes = true;

  bool operator==(const VolumeLook&) const = default;
};

struct Sight {
  Cut cut{};
  VolumeLook look{};
  /// Row 0 is at the bottom, as IMOD has it. No coordinate changes. The stack is seen from behind, turned
  /// over about x, so what is right-handed in 3D stays so.
  bool y_upward = false;

  /// Whether the first row of a plane of `view` is at the bottom of its picture. The rows of XZ are slices.
  bool isUpward(View view) const { return y_upward && view != View::XZ && view != View::Volume; }

  bool operator==(const Sight&) const = default;
};

}  // namespace lamina::views
