#include "regions/pixels.h"

#include <cmath>

#include "regions/geometry.h"

namespace lamina::regions {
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
  Point top{};
  double slope = 0;
};

/// Those that cross the middle of a row, by their first.
std::vector<Edge> edgesOf(const Region& area) {
  std::vector<Edge> edges;
  for (const Path& path : area.paths) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      Point top = path[i];
      Point bottom = path[(i + 1) % path.size()];
      if (top.y > bottom.y) std::swap(top, bottom);
      const Range rows{roundHalfUp(top.y), roundHalfUp(bottom.y)};
      if (!rows.empty()) edges.push_back({rows, top, (bottom.x - top.x) / (bottom.y - top.y)});
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& edge) { return edge.rows.begin; });
  return edges;
}

std::vector<Run> fillPolygon(const Region& area, const Box& box) {
  // So that a crossing in the very middle of a pixel falls to one side, however it was rounded.
  constexpr double kNudge = 1e-8;
  const std::vector<Edge> edges = edgesOf(area);
  auto next = edges.begin();
  std::vector<Edge> crossing;
  std::vector<Index> columns;
  std::vector<Run> runs;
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

Range rangeAround(double low, double high) {
  const auto first = static_cast<Index>(std::floor(low));
  return {first, std::max(first + 1, static_cast<Index>(std::ceil(high)))};
}

}  // namespace

std::vector<Run> pixelsOf(const Region& area, const Shape& shape) {
  const Box box = boxAround(area, shape);
  if (!area.isBoxed()) return fillPolygon(area, box);
  const auto [low, high] = boundsOf(area);
  const Range rows = rangeAround(low.y, high.y);
  const Range columns = rangeAround(low.x, high.x);
  std::vector<Run> runs;
  for (Index y = box.y.begin; y < box.y.end; ++y) {
    const Range own = area.kind == Kind::Ellipse ? ellipseRow(y - rows.begin, rows.size(), columns.size())
                                                 : Range{0, columns.size()};
    const Range x = Range{columns.begin + own.begin, columns.begin + own.end}.within(box.x);
    if (!x.empty()) runs.push_back({y, x});
  }
  return runs;
}

Box boxAround(const Region& region, const Shape& shape) {
  const auto [low, high] = boundsOf(region);
  return {.z = {0, shape.z},
          .y = rangeAround(low.y, high.y).within({0, shape.y}),
          .x = rangeAround(low.x, high.x).within({0, shape.x})};
}

std::vector<Station> stationsOf(const Region& line, const Point& pixel) {
  constexpr Index kMostReadings = Index{1} << 22;
  const Path& points = line.paths[0];
  const double length = lengthOf(line);
  const Index steps = std::min(roundHalfUp(length), kMostReadings / line.width);
  std::vector<Station> stations;
  double pixels_before = 0;
  double distance_before = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Point along{points[i].y - points[i - 1].y, points[i].x - points[i - 1].x};
    const double pixels = std::hypot(along.y, along.x);
    const double distance = std::hypot(along.y * pixel.y, along.x * pixel.x);
    while (pixels > 0 && steps > 0 && std::ssize(stations) <= steps) {
      const Index step = std::ssize(stations);
      const double at = step == steps ? length : length * step / steps;
      if (at > pixels_before + pixels) break;
      const double share = (at - pixels_before) / pixels;
      stations.push_back({between(points[i - 1], points[i], share),
                          {along.x / pixels, -along.y / pixels},
                          distance_before + share * distance});
    }
    pixels_before += pixels;
    distance_before += distance;
  }
  if (stations.empty()) stations.push_back({points[0]});
  return stations;
}

}  // namespace lamina::regions
