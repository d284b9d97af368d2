#pragma once

#include "figure/look/appearance.h"
#include "figure/look/marks.h"
#include "pipeline/views/sight.h"

namespace lamina::figure {

/// What changes from one panel of a montage, or one frame of a movie, to the next.
enum class Course : std::uint8_t {
  /// The plane moves through the volume: along z, or for XZ and YZ along y and x.
  Depth,
  Time,
  /// The 3D view turns, and is counted in degrees.
  Turn
};

/// On the command line, in the order of the enumeration.
inline constexpr std::array<std::string_view, 3> kCourseNames = {"z", "t", "turn"};

struct Sweep {
  Course course = Course::Depth;
  Index begin = 0;
  /// Without one, it goes all the way.
  std::optional<Index> end{};
  /// Without one, a movie has every position, and a montage as many as can be told apart.
  std::optional<Index> step{};

  bool operator==(const Sweep&) const = default;
};

/// What a table makes of the objects of one volume.
struct ObjectPaint {
  std::shared_ptr<const LabelStyles> styles{};
  /// The column that colours them, if any, and how.
  std::string measurement{};
  Shading shading{};

  bool operator==(const ObjectPaint&) const = default;
};

/// All that decides a figure or a movie of a stack.
struct Figure {
  preview::Position position{};
  views::Sight sight{};
  /// The part of an XY plane that is shown. Without one, all.
  std::optional<preview::Region> region{};
  /// Limits that it lacks are fitted to the values, or are the file's where those suit.
  Appearance appearance{};
  /// The channels for which the file's limits are not wanted.
  std::set<Index> fitted_afresh{};
  Marks marks{};
  /// Of the volume at `position`, so a figure that runs through time goes without.
  std::optional<ObjectPaint> paint{};
  std::optional<Sweep> montage{};
  std::optional<Sweep> movie{};
  double frames_per_second = 10;
  /// Each of these is chosen to suit where it is 0. All but the first are in pixels.
  int columns = 0;
  int width = 0;
  int height = 0;
  int text_size = 0;

  bool operator==(const Figure&) const = default;
};

/// A scale bar if the stack is calibrated, a time stamp and captions.
inline Marks usualMarks(const StackInfo& info) {
  return {
      .scale_bar = info.calibration.unit && info.calibration.spacing.x, .time_stamp = true, .captions = true};
}

}  // namespace lamina::figure
