#pragma once

#include <optional>

#include "ops/presenter.h"
#include "pipeline/preview/request.h"

namespace lamina::ui {

/// The size of a canvas, in device pixels.
struct CanvasSize {
  int width = 0;
  int height = 0;
};

/// Which part of a slice is looked at, whatever the size of the canvas.
struct Camera {
  /// The whole slice, as large as it can be. The other members then mean nothing.
  bool fit = true;
  /// Device pixels per column.
  double zoom = 1;
  /// The point of the slice in the middle of the canvas.
  double y = 0;
  double x = 0;
  /// Likewise, for the views in which z can be seen. Without it, the slice on show.
  std::optional<double> z{};

  bool operator==(const Camera&) const = default;
};

/// The slice's corner falls on the corner of a pixel, so at a whole zoom all voxels have one size.
Viewport viewportOf(const Camera& camera, const StackInfo& stack, CanvasSize canvas, bool y_upward);

/// The parts of y and of x that a viewport shows, from low to high whichever way y runs.
Interval rowsInView(const Viewport& viewport);
Interval columnsInView(const Viewport& viewport);

/// `viewport` at another zoom, with the same point of the slice under the canvas's point (x, y).
Camera zoomedAbout(const Viewport& viewport, double x, double y, double zoom);
/// `viewport` with the slice moved by so many device pixels.
Camera panned(const Viewport& viewport, double right, double down);
/// `steps` rungs up or down ImageJ's ladder of zooms, which is made longer at both ends.
double steppedZoom(double zoom, int steps);

/// What has to be fetched of a huge plane to fill `viewport`, with a margin. It stays the same over a short
/// pan.
views::Window windowFor(const Viewport& viewport, const Shape& shape);

}  // namespace lamina::ui
