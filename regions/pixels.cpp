#include "regions/pixels.h"

#include <cmath>

#include "regions/geometry.h"

namespace lamina::regions {
namespace {

Range rangeAround(double low, double high) {
  const auto first = static_cast<Index>(std::floor(low));
  return {first, std::max(first + 1, static_cast<Index>(std::ceil(high)))};
}

}  // namespace

SliceArea areaOf(const Region& area) {
  if (!area.isBoxed()) return {SliceArea::Form::Polygon, area.paths};
  return {area.kind == Kind::Ellipse ? SliceArea::Form::Ellipse : SliceArea::Form::Rectangle, area.paths};
}

std::vector<PixelRun> pixelsOf(const Region& area, const Shape& shape) {
  return pixelsWithin(areaOf(area), boxAround(area, shape));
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
  const Index steps = std::min<Index>(std::llround(length), kMostReadings / line.width);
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
