#pragma once

#include "figure/figure.h"
#include "figure/raster.h"

namespace lamina::figure {

inline constexpr int kLongestSide = 32768;

/// What is looked at, at one stop of a sweep.
struct Shot {
  preview::Position position{};
  views::Sight sight{};
  /// Where a sweep through depth or a turn has got to.
  std::vector<std::string> stamps{};

  /// The same, at `index` along a course.
  Shot movedTo(Course course, Index index, const StackInfo& info) const;
};

/// One view within a panel.
struct Facet {
  views::View view = views::View::XY;
  /// From the panel's corner.
  Area area{};
};

struct Panel {
  int x = 0;
  int y = 0;
  /// Its stop along the montage's course.
  Index stop = 0;
  /// Where channels stand side by side, the one that it shows. Otherwise it has them all.
  std::optional<Index> channel{};
};

/// Where everything goes in a figure. It is the same for every frame of a movie.
struct Layout {
  int width = 0;
  int height = 0;
  int text_size = 0;
  /// Those that are shown.
  std::vector<Index> channels{};
  /// Those of each panel. The first has the marks.
  std::vector<Facet> facets{};
  std::vector<Panel> panels{};
  /// The stops along the movie's course. A still has one.
  std::vector<Index> frames{};
  Shot shot{};
  /// Where it applies, and within the stack.
  std::optional<preview::Region> region{};
};

/// How many positions a course has in a view of a stack. 1 if nothing would change along it.
Index lengthOf(Course course, const views::Cut& cut, const Shape& shape);

/// The first of time, depth and a turn along which something changes.
std::optional<Course> usualCourse(const views::Cut& cut, const Shape& shape);
/// Those that the figure shows. Throws UsageError if there are none.
std::vector<Index> channelsOf(const Figure& figure, const StackInfo& info);

/// `info` is that of the stack whose channels are shaded. Throws UsageError if the figure cannot be made of
/// it.
Layout layOut(const Figure& figure, const StackInfo& info);

}  // namespace lamina::figure
