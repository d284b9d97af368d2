#include "ui/views/plane_layout.h"

#include <cmath>

namespace lamina::ui {

namespace {

/// The same rows, with the first at the bottom.
void turnOver(Viewport& viewport) {
  viewport.top = rowsInView(viewport).high;
  viewport.stretch = -viewport.stretch;
}

}  // namespace

using views::View;

PlaneLayout::PlaneLayout(const StackInfo& stack, const views::Sight& sight, Index z, const Camera& camera,
                         QSize canvas, double ratio)
    : view_(sight.cut.view),
      grid_(stack, sight.cut.oblique),
      crossing_(pointOf(sight.cut.crossing(stack.shape, z))),
      centre_(grid_.stack.centre()),
      scale_(camera.zoom / grid_.stack.sides.x) {
  if (!camera.fit) centre_ = {camera.z ? *camera.z - 0.5 : crossing_.z, camera.y - 0.5, camera.x - 0.5};
  view_ == View::Oblique ? layOutOblique(sight, camera, canvas)
                         : layOutOrthogonal(sight, camera, canvas, ratio);
}

void PlaneLayout::layOutOrthogonal(const views::Sight& sight, const Camera& camera, QSize canvas,
                                   double ratio) {
  const steps::Proportions& stack = grid_.stack;
  const bool three = view_ == View::Orthogonal;
  const auto extent = [&](int axis) { return static_cast<double>(stack.size[axis]) * stack.sides[axis]; };
  const int right = axisRight(view_);
  const int down = axisDown(view_);
  const int gap = three ? static_cast<int>(8 * ratio) : 0;
  const double beside = three ? extent(0) : 0;
  // Above and below, there is room for the tags.
  const double width = std::max(2.0, canvas.width() - 20 * ratio - gap);
  const double height = std::max(2.0, canvas.height() - 52 * ratio - gap);
  const double fitting = std::min(width / (extent(right) + beside), height / (extent(down) + beside));
  if (camera.fit) scale_ = fitting;

  // Zoomed in, the side views grow until they have a third of the room.
  const auto pixels = [](double length) { return std::max(1, static_cast<int>(length + 1e-6)); };
  const int side =
      three ? pixels(std::min(beside * scale_, std::max(beside * fitting, std::min(width, height) / 3))) : 0;
  const QSize main(pixels(std::min(extent(right) * scale_, width - side)),
                   pixels(std::min(extent(down) * scale_, height - side)));
  const QPoint corner((canvas.width() - main.width() - gap - side) / 2,
                      (canvas.height() - main.height() - gap - side) / 2);
  panes_.push_back({three ? View::XY : view_, {corner, main}});
  if (three) {
    panes_.push_back({View::XZ, {corner.x(), corner.y() + main.height() + gap, main.width(), side}});
    panes_.push_back({View::YZ, {corner.x() + main.width() + gap, corner.y(), side, main.height()}});
  }

  // Gives the first voxel on show. No pane looks past the stack.
  const auto startOf = [&](int axis, int length) {
    const double zoom = scale_ * stack.sides[axis];
    const double half = length / zoom / 2;
    const double start = std::clamp(centre_[axis] + 0.5 - half, 0.0,
                                    std::max(0.0, static_cast<double>(stack.size[axis]) - 2 * half));
    centre_[axis] = start + half - 0.5;
    return std::floor(start * zoom) / zoom;
  };
  for (PlanePane& pane : panes_) {
    const int across = axisRight(pane.view);
    const int along = axisDown(pane.view);
    pane.viewport = {pane.area.width(),
                     pane.area.height(),
                     startOf(across, pane.area.width()),
                     startOf(along, pane.area.height()),
                     scale_ * stack.sides[across],
                     stack.sides[along] / stack.sides[across]};
    if (sight.isUpward(pane.view)) turnOver(pane.viewport);
  }
}

void PlaneLayout::layOutOblique(const views::Sight& sight, const Camera& camera, QSize canvas) {
  // By the diagonal, so that the scale holds while the plane turns.
  if (camera.fit) scale_ = std::max(1, std::min(canvas.width(), canvas.height())) / grid_.stack.diagonal();
  const Vector middle = grid_.placeOf(centre_);
  const double zoom = scale_ * grid_.pixel;
  panes_.push_back({View::Oblique,
                    {QPoint(), canvas},
                    {canvas.width(), canvas.height(), middle.x + 0.5 - canvas.width() / zoom / 2,
                     middle.y + 0.5 - canvas.height() / zoom / 2, zoom}});
  if (sight.isUpward(View::Oblique)) turnOver(panes_.back().viewport);
}

const PlanePane* PlaneLayout::paneAt(QPointF pixel) const {
  const auto found = std::ranges::find_if(panes_, [&](const PlanePane& pane) {
    return pane.area.contains(static_cast<int>(std::floor(pixel.x())),
                              static_cast<int>(std::floor(pixel.y())));
  });
  return found == panes_.end() ? nullptr : &*found;
}

Camera PlaneLayout::camera() const {
  return {.fit = false,
          .zoom = scale_ * grid_.stack.sides.x,
          .y = centre_.y + 0.5,
          .x = centre_.x + 0.5,
          .z = centre_.z + 0.5};
}

Vector PlaneLayout::pointAt(const PlanePane& pane, QPointF pixel) const {
  const Viewport& viewport = pane.viewport;
  const double row = viewport.top + (pixel.y() - pane.area.y()) / viewport.zoomDown() - 0.5;
  const double column = viewport.left + (pixel.x() - pane.area.x()) / viewport.zoom - 0.5;
  if (pane.view == View::Oblique) return grid_.pointAt(grid_.placeOf(crossing_).z, row, column);
  Vector point = crossing_;
  point[axisDown(pane.view)] = row;
  point[axisRight(pane.view)] = column;
  return point;
}

QPointF PlaneLayout::pixelOf(const PlanePane& pane, const Vector& point) const {
  const Viewport& viewport = pane.viewport;
  const Vector place = pane.view == View::Oblique
                           ? grid_.placeOf(point)
                           : Vector{0, point[axisDown(pane.view)], point[axisRight(pane.view)]};
  return {pane.area.x() + (place.x + 0.5 - viewport.left) * viewport.zoom,
          pane.area.y() + (place.y + 0.5 - viewport.top) * viewport.zoomDown()};
}

Camera PlaneLayout::panned(const PlanePane& pane, QPointF by) const {
  const Vector from = pointAt(pane, {});
  const Vector to = pointAt(pane, by);
  Camera moved = camera();
  moved.z = centre_.z + 0.5 - (to.z - from.z);
  moved.y -= to.y - from.y;
  moved.x -= to.x - from.x;
  return moved;
}

}  // namespace lamina::ui
