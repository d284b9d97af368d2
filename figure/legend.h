#pragma once

#include <optional>
#include <string>
#include <vector>

#include "figure/look/appearance.h"
#include "figure/look/marks.h"

// What is written over a picture. These are values, so a canvas can tell when they have not changed.
namespace lamina::figure {

struct ScaleBar {
  int pixels = 0;
  /// Such as "20 µm".
  std::string text{};

  bool operator==(const ScaleBar&) const = default;
};

struct Caption {
  std::string text{};
  Rgb colour{255, 255, 255};

  bool operator==(const Caption&) const = default;
};

/// The first four members each have a corner: the top left, top right, bottom left and bottom right.
struct Legend {
  std::vector<Caption> stamps{};
  std::vector<Caption> names{};
  std::vector<Shading> colour_bars{};
  std::optional<ScaleBar> scale_bar{};
  /// Where a view has its axes at the bottom left, the colour bars stand above the scale bar.
  bool leaves_room_for_axes = false;

  bool operator==(const Legend&) const = default;
};

/// How large a picture shows its stack.
struct Magnification {
  /// The pixels to a column of the plane.
  double zoom = 1;
  /// The side of a pixel in the stack's unit, if that is known.
  std::optional<double> pixel_length{};
  /// The pixels that a bar has to fit in, with room to spare.
  int width = 0;
};

/// The longest bar of 1, 2 or 5 times a power of ten that takes at most a quarter of the width, in a unit
/// that needs few digits. Without a unit it counts pixels of the stack. With `length`, it is that long, and
/// UsageError is thrown if it cannot be.
ScaleBar scaleBarFor(const Magnification& magnification, std::optional<Unit> unit,
                     const std::optional<Length>& length = {});

/// "2.5 s", "12 min" or "1:07:30", in one form for all of a stack's time points. Without an interval, "t =
/// 3".
std::string timeStamp(const StackInfo& info, Index t);
/// "z = 7.5 µm", or without a spacing "z = 15". Axis 0 is z.
std::string depthStamp(const StackInfo& info, int axis, Index index);

/// The marks of a picture that are asked for and apply. `alone` says that it is one channel of several that
/// stand side by side.
Legend legendFor(const preview::Picture& picture, const Appearance& appearance, const Marks& marks,
                 const Magnification& magnification, bool alone = false);

}  // namespace lamina::figure
