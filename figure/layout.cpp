#include "figure/layout.h"

#include <cmath>

#include "core/text.h"
#include "figure/legend.h"
#include "pipeline/views/sighting.h"

namespace lamina::figure {
namespace {

using views::View;

/// Axis 0 is z.
int depthAxisOf(View view) {
  return view == View::XZ ? 1 : view == View::YZ ? 2 : 0;
}

std::vector<Index> stopsOf(const Sweep& sweep, bool is_movie, const views::Cut& cut, const Shape& shape) {
  const std::string what = concat(is_movie ? "A movie" : "A montage", " through ",
                                  kCourseNames.at(static_cast<std::size_t>(sweep.course)));
  const Index length = lengthOf(sweep.course, cut, shape);
  if (length < 2 && sweep.course == Course::Time)
    throw UsageError(concat(what, " needs several time points, and the stack has one."));
  if (length < 2)
    throw UsageError(concat(what, " needs several slices, in a view that shows one at a time."));
  const Range range{sweep.begin, sweep.end.value_or(length)};
  if (range.empty() || !Range{0, length}.contains(range) || sweep.step.value_or(1) < 1) {
    throw UsageError(concat(what, " cannot run over ", range.begin, ":", range.end,
                            ". Choose a range within 0:", length, ", and a step from 1."));
  }
  const bool turns = sweep.course == Course::Turn;
  const Index usual = is_movie ? (turns ? 3 : 1) : divideUp(range.size(), turns ? 8 : 24);
  const Index step = std::min(sweep.step.value_or(usual), range.size());
  std::vector<Index> stops;
  for (Index stop = range.begin; stop < range.end; stop += step) stops.push_back(stop);
  return stops;
}

/// A panel's sides, such that the shortest side of a voxel in it is 1.
struct Extent {
  double width = 1;
  double height = 1;
  /// For orthogonal views, how much of both is z.
  double depth = 0;
};

Extent extentOf(const StackInfo& info, views::Cut cut) {
  const bool orthogonal = cut.view == View::Orthogonal;
  const views::Sighting plane = views::outlineSighting(info, cut);
  cut.view = View::XZ;
  const views::Sighting section = orthogonal ? views::outlineSighting(info, cut) : views::Sighting{.rows = 0};
  const double unit = std::min({1.0, plane.stretch, section.stretch});
  const double depth = static_cast<double>(section.rows) * section.stretch / unit;
  return {static_cast<double>(plane.columns) / unit + depth,
          static_cast<double>(plane.rows) * plane.stretch / unit + depth, depth};
}

/// The grid that is nearest to a landscape page, with few places left empty.
int columnsFor(int panels, const Extent& extent) {
  int best = 1;
  double least = HUGE_VAL;
  for (int columns = 1; columns <= panels; ++columns) {
    const auto rows = static_cast<double>(divideUp(panels, columns));
    const double cost = std::abs(std::log(columns * extent.width / (rows * extent.height) / 1.6)) +
                        4 * (rows * columns - panels) / panels;
    if (cost < least) best = columns;
    least = std::min(least, cost);
  }
  return best;
}

/// A whole number, unless the figure would be very large.
double usualZoom(double longest_side, bool is_grid, bool is_volume) {
  const double wanted = is_grid ? 2048 : 1024;
  if (is_volume) return wanted / longest_side;
  return std::min(std::max(1.0, std::floor(wanted / longest_side)), 4096 / longest_side);
}

int pixelsOf(double length) {
  return static_cast<int>(std::clamp(std::round(length), 1.0, 2.0 * kLongestSide));
}

/// Thin pictures count as less thin than they are.
double typicalSide(double width, double height) {
  return std::sqrt(std::max(width, height / 2) * std::max(height, width / 2));
}

struct Grid {
  int columns = 1;
  int rows = 1;
};

/// Fills in the sizes, and the places of the panels.
void arrange(Layout& layout, const Figure& figure, const Extent& extent, Grid grid) {
  const View view = layout.shot.sight.cut.view;
  const double across = extent.width * grid.columns;
  const double down = extent.height * grid.rows;
  const auto zoom_to_fit = [&](int gaps_across, int gaps_down) {
    if (figure.width == 0 && figure.height == 0)
      return usualZoom(std::max(across, down), layout.panels.size() > 1, view == View::Volume);
    const auto room = [](int side, int gaps, int count) {
      return side == 0 ? HUGE_VAL : std::floor(static_cast<double>(side - gaps) / count);
    };
    return std::min(room(figure.width, gaps_across, grid.columns) / extent.width,
                    room(figure.height, gaps_down, grid.rows) / extent.height);
  };
  const int gap = std::max(2, pixelsOf(zoom_to_fit(0, 0) * std::max(across, down) / 320));
  const int inner = view == View::Orthogonal ? gap : 0;
  const double zoom = zoom_to_fit((gap + inner) * grid.columns - gap, (gap + inner) * grid.rows - gap);
  if (!(zoom > 0))
    throw UsageError(
        concat("The figure is too small for its ", layout.panels.size(), " panels. Make it larger."));

  const int depth = view == View::Orthogonal ? pixelsOf(extent.depth * zoom) : 0;
  Area main{0, 0, std::max(1, pixelsOf(extent.width * zoom) - depth),
            std::max(1, pixelsOf(extent.height * zoom) - depth)};
  const double suiting =
      std::min(typicalSide(main.width, main.height) / 14, typicalSide(across * zoom, down * zoom) / 32);
  layout.text_size = figure.text_size > 0 ? figure.text_size : std::max(10, pixelsOf(suiting));
  // A picture that is too thin to hold its marks gets a margin for them.
  const Marks& marks = figure.marks;
  if (depth == 0 && (marks.scale_bar || marks.colour_bar)) {
    if (figure.height == 0 && main.height < 4 * layout.text_size) main.height += 6 * layout.text_size;
    if (figure.width == 0) main.width = std::max(main.width, 6 * layout.text_size);
  }
  layout.facets = {{depth > 0 ? View::XY : view, main}};
  if (depth > 0) {
    layout.facets.push_back({View::YZ, {main.width + gap, 0, depth, main.height}});
    layout.facets.push_back({View::XZ, {0, main.height + gap, main.width, depth}});
  }

  const Index pitch_x = main.width + inner + depth + gap;
  const Index pitch_y = main.height + inner + depth + gap;
  const Index filled_width = pitch_x * grid.columns - gap;
  const Index filled_height = pitch_y * grid.rows - gap;
  const Index width = figure.width > 0 ? figure.width : filled_width;
  const Index height = figure.height > 0 ? figure.height : filled_height;
  constexpr Index kMostPixels = Index{1} << 28;
  if (std::max(width, height) > kLongestSide || width * height > kMostPixels) {
    throw UsageError(concat("The figure is too large: it may have ", kLongestSide, " pixels on a side and ",
                            kMostPixels / 1'000'000, " million in all. Make it smaller."));
  }
  layout.width = static_cast<int>(width);
  layout.height = static_cast<int>(height);
  for (int i = 0; i < std::ssize(layout.panels); ++i) {
    layout.panels[i].x = static_cast<int>((width - filled_width) / 2 + i % grid.columns * pitch_x);
    layout.panels[i].y = static_cast<int>((height - filled_height) / 2 + i / grid.columns * pitch_y);
  }
}

}  // namespace

Shot Shot::movedTo(Course course, Index index, const StackInfo& info) const {
  Shot shot = *this;
  if (course == Course::Time) {
    shot.position.t = index;
  } else if (course == Course::Turn) {
    shot.sight.look.orientation.turn += static_cast<double>(index);
    shot.stamps.push_back(concat(index, "°"));
  } else {
    const int axis = depthAxisOf(sight.cut.view);
    if (axis == 0) shot.position.z = index;
    if (axis != 0) (axis == 1 ? shot.sight.cut.y : shot.sight.cut.x) = index;
    shot.stamps.push_back(depthStamp(info, axis, index));
  }
  return shot;
}

Index lengthOf(Course course, const views::Cut& cut, const Shape& shape) {
  if (course == Course::Time) return shape.t;
  if (course == Course::Turn) return shape.z > 1 ? 360 : 1;
  if (cut.view == View::Volume || cut.thickness >= views::Cut::kWholeDepth) return 1;
  return shape.size()[depthAxisOf(cut.view)];
}

std::vector<Index> channelsOf(const Figure& figure, const StackInfo& info) {
  const Shape& shape = info.shape;
  if (shape.c == 1 || !figure.appearance.composite) return {figure.position.within(shape).c};
  std::vector<Index> channels;
  for (Index c = 0; c < shape.c; ++c) {
    if (!figure.appearance.hides(info, c)) channels.push_back(c);
  }
  if (channels.empty()) throw UsageError("Every channel is hidden. Show at least one.");
  return channels;
}

std::optional<Course> usualCourse(const views::Cut& cut, const Shape& shape) {
  for (const Course course : {Course::Time, Course::Depth, Course::Turn}) {
    if (lengthOf(course, cut, shape) > 1) return course;
  }
  return std::nullopt;
}

Layout layOut(const Figure& figure, const StackInfo& info) {
  Layout layout{.channels = channelsOf(figure, info),
                .shot = {figure.position.within(info.shape), figure.sight}};
  views::Cut& cut = layout.shot.sight.cut;
  for (const std::optional<Sweep>& sweep : {figure.montage, figure.movie}) {
    if (sweep && sweep->course == Course::Turn) cut.view = View::Volume;
  }
  if (figure.montage && figure.movie && figure.montage->course == figure.movie->course)
    throw UsageError("A montage and its movie cannot both run along one course. Choose another for one.");
  layout.frames = figure.movie ? stopsOf(*figure.movie, true, cut, info.shape) : std::vector<Index>{0};

  const bool apart = figure.appearance.side_by_side && layout.channels.size() > 1;
  for (const Index stop :
       figure.montage ? stopsOf(*figure.montage, false, cut, info.shape) : std::vector<Index>{0}) {
    for (std::size_t i = 0; apart && i < layout.channels.size(); ++i)
      layout.panels.push_back({.stop = stop, .channel = layout.channels[i]});
    layout.panels.push_back({.stop = stop});
  }

  StackInfo shown = info;
  if (figure.region && cut.view == View::XY) {
    const preview::Region region{figure.region->y.within({0, info.shape.y}),
                                 figure.region->x.within({0, info.shape.x})};
    if (region.y.empty() || region.x.empty()) throw UsageError("No part of the stack is in view.");
    layout.region = region;
    shown.shape.y = region.y.size();
    shown.shape.x = region.x.size();
  }
  const Extent extent = extentOf(shown, cut);
  const int panels = static_cast<int>(layout.panels.size());
  int columns = std::min(figure.columns, panels);
  if (columns == 0 && apart && (figure.montage || panels <= 3))
    columns = static_cast<int>(layout.channels.size()) + 1;
  if (columns == 0) columns = columnsFor(panels, extent);
  arrange(layout, figure, extent, {columns, static_cast<int>(divideUp(panels, columns))});
  return layout;
}

}  // namespace lamina::figure
