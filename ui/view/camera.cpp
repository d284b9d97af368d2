#include "ui/view/camera.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ops/steps/section.h"

namespace lamina::ui {
namespace {

constexpr std::array kZooms = {1. / 512, 1. / 256, 1. / 128, 1. / 72, 1. / 48, 1. / 32, 1. / 24, 1. / 16,
                               1. / 12,  1. / 8,   1. / 6,   1. / 4,  1. / 3,  0.5,     0.75,    1.,
                               1.5,      2.,       3.,       4.,      6.,      8.,      12.,     16.,
                               24.,      32.,      48.,      64.,     128.,    256.,    512.};

/// It keeps its length at the edges of the plane, where the orthogonal views do not centre it.
Range stepsOver(const Interval& shown, Index step, Index limit) {
  const Index length = roundUp(static_cast<Index>(shown.high - shown.low), step) + 2 * step;
  const Index last = std::max<Index>(0, roundUp(limit, step) - length);
  const Index first = std::clamp<Index>(static_cast<Index>(shown.low) - step / 2, 0, last) / step * step;
  return Range{first, first + length}.within({0, limit});
}

}  // namespace

Viewport viewportOf(const Camera& camera, const StackInfo& stack, CanvasSize canvas, bool y_upward) {
  const auto rows = static_cast<double>(stack.shape.y);
  const auto columns = static_cast<double>(stack.shape.x);
  const Vector sides = steps::Proportions(stack).sides;
  const double stretch = (y_upward ? -sides.y : sides.y) / sides.x;
  double zoom = camera.zoom;
  double y = std::clamp(camera.y, 0.0, rows);
  double x = std::clamp(camera.x, 0.0, columns);
  if (camera.fit) {
    constexpr int kMargins = 20;
    zoom = std::min(std::max(1, canvas.width - kMargins) / columns,
                    std::max(1, canvas.height - kMargins) / (rows * std::abs(stretch)));
    y = rows / 2;
    x = columns / 2;
  }
  return {canvas.width,
          canvas.height,
          std::round(x * zoom - canvas.width / 2.0) / zoom,
          std::round(y * zoom * stretch - canvas.height / 2.0) / (zoom * stretch),
          zoom,
          stretch};
}

Interval rowsInView(const Viewport& viewport) {
  const double bottom = viewport.top + viewport.height / viewport.zoomDown();
  return {std::min(viewport.top, bottom), std::max(viewport.top, bottom)};
}

Interval columnsInView(const Viewport& viewport) {
  return {viewport.left, viewport.left + viewport.width / viewport.zoom};
}

Camera zoomedAbout(const Viewport& viewport, double x, double y, double zoom) {
  return {
      .fit = false,
      .zoom = zoom,
      .y = viewport.top + y / viewport.zoomDown() + (viewport.height / 2.0 - y) / (zoom * viewport.stretch),
      .x = viewport.left + x / viewport.zoom + (viewport.width / 2.0 - x) / zoom};
}

Camera panned(const Viewport& viewport, double right, double down) {
  return {.fit = false,
          .zoom = viewport.zoom,
          .y = viewport.top + (viewport.height / 2.0 - down) / viewport.zoomDown(),
          .x = viewport.left + (viewport.width / 2.0 - right) / viewport.zoom};
}

double steppedZoom(double zoom, int steps) {
  for (; steps > 0 && zoom < kZooms.back(); --steps) zoom = *std::ranges::upper_bound(kZooms, zoom);
  for (; steps < 0 && zoom > kZooms.front(); ++steps)
    zoom = *std::prev(std::ranges::lower_bound(kZooms, zoom));
  return zoom;
}

views::Window windowFor(const Viewport& viewport, const Shape& shape) {
  constexpr Index kStepSamples = 256;
  const double zoom = std::max(viewport.zoom, std::abs(viewport.zoomDown()));
  const Index coarseness = std::max<Index>(1, static_cast<Index>(1 / zoom + 1e-9));
  const auto step = kStepSamples * static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(coarseness)));
  return {shape.y, shape.x, stepsOver(rowsInView(viewport), step, shape.y),
          stepsOver(columnsInView(viewport), step, shape.x), coarseness};
}

}  // namespace lamina::ui
