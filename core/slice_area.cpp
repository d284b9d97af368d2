#include "core/slice_area.h"

#include <cmath>

namespace lamina {
namespace {

Index roundHalfUp(double value) {
  return static_cast<Index>(std::floor(value + 0.5));
}

/// The columns of row `y` of an ellipse that fills `height` x `width` pixels.
Range ellipseRow(Index y, Index height, Index width) {
  const double a = width / 2.0;
  const double b = height / 2.0;
  const double down = y + 0.5 - b;
  const auto inside = [&](Index x) {
    const double across = x + 0.5 - a;
    return across * across / (a * a) + down * down / (b * b) <= 1;
  };
  Index first = roundHalfUp(a - a * std::sqrt(1 - down * down / (b * b))) - 1;
  while (2 * first < width && !inside(first)) ++first;
  return {first, width - first};
}

struct Edge {
  Range rows{};
  SlicePoint top{};
  double slope = 0;
};

/// Those that cross the middle of a row, by their first.
std::vector<Edge> edgesOf(const SliceArea& area) {
  std::vector<Edge> edges;
  for (const SlicePath& path : area.paths) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      SlicePoint top = path[i];
      SlicePoint bottom = path[(i + 1) % path.size()];
      if (top.y > bottom.y) std::swap(top, bottom);
      const Range rows{roundHalfUp(top.y), roundHalfUp(bottom.y)};
      if (!rows.empty()) edges.push_back({rows, top, (bottom.x - top.x) / (bottom.y - top.y)});
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.rows.begin; });
  return edges;
}

std::vector<PixelRun> fillPolygon(const SliceArea& area, const Box& box) {
  // So that a crossing in the very middle of a pixel falls to one side, however it was rounded.
  constexpr double kNudge = 1e-8;
  const std::vector<Edge> edges = edgesOf(area);
  auto next = edges.begin();
  std::vector<Edge> crossing;
  std::vector<Index> columns;
  std::vector<PixelRun> runs;
  for (Index y = box.y.begin; y < box.y.end; ++y) {
    for (; next != edges.end() && next->rows.begin <= y; ++next) crossing.push_back(*next);
    std::erase_if(crossing, [y](const Edge& edge) { return edge.rows.end <= y; });
    columns.clear();
    for (const Edge& edge : crossing)
      columns.push_back(roundHalfUp(edge.top.x + (y + 0.5 - edge.top.y) * edge.slope + kNudge));
    std::ranges::sort(columns);
    for (std::size_t i = 0; i + 1 < columns.size(); i += 2) {
      const Range x = Range{columns[i], columns[i + 1]}.within(box.x);
      if (!x.empty()) runs.push_back({y, x});
    }
  }
  return runs;
}

}  // namespace

Range pixelsBetween(double one, double other) {
  const Index first = roundHalfUp(std::min(one, other));
  return {first, std::max(first + 1, roundHalfUp(std::max(one, other)))};
}

std::vector<PixelRun> pixelsWithin(const SliceArea& area, const Box& box) {
  if (area.form == SliceArea::Form::Polygon) return fillPolygon(area, box);
  const SlicePath& corners = area.paths[0];
  const Range rows = pixelsBetween(corners[0].y, corners[1].y);
  const Range columns = pixelsBetween(corners[0].x, corners[1].x);
  const Range wanted = rows.within(box.y);
  std::vector<PixelRun> runs;
  for (Index y = wanted.begin; y < wanted.end; ++y) {
    const Range own = area.form == SliceArea::Form::Ellipse
                          ? ellipseRow(y - rows.begin, rows.size(), columns.size())
                          : Range{0, columns.size()};
    const Range x = Range{columns.begin + own.begin, columns.begin + own.end}.within(box.x);
    if (!x.empty()) runs.push_back({y, x});
  }
  return runs;
}

}  // namespace lamina
