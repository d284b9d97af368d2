#include "ui/views/guides.h"

#include <cmath>

#include "pipeline/views/axes.h"
#include "pipeline/views/nodes.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

Stroke guideBetween(QPointF from, QPointF to, double width, Rgb colour, std::uint8_t opacity) {
  return {static_cast<float>(from.x()),
          static_cast<float>(from.y()),
          static_cast<float>(to.x()),
          static_cast<float>(to.y()),
          static_cast<float>(width),
          colour,
          opacity};
}

/// Where the oblique plane through `pivot` cuts the stack's edges, in order around it.
std::vector<QPointF> cornersOfCut(const PlaneLayout& layout, const Zyx<Interval>& box, const Vector& pivot) {
  const auto depthOf = [&](const Vector& point) {
    return layout.grid().placeOf(point).z - layout.grid().placeOf(pivot).z;
  };
  std::vector<QPointF> corners;
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    Vector from;
    for (const int side : {1, 2}) {
      const int other = (axis + side) % 3;
      from[other] = (edge & side) != 0 ? box[other].high : box[other].low;
    }
    Vector to = from;
    from[axis] = box[axis].low;
    to[axis] = box[axis].high;
    if ((depthOf(from) < 0) == (depthOf(to) < 0)) continue;
    from[axis] = std::lerp(from[axis], to[axis], depthOf(from) / (depthOf(from) - depthOf(to)));
    corners.push_back(layout.pixelOf(layout.panes().front(), from));
  }
  const QPointF within = layout.pixelOf(layout.panes().front(), pivot);
  std::ranges::sort(corners, {},
                    [&](QPointF at) { return std::atan2(at.y() - within.y(), at.x() - within.x()); });
  return corners;
}

}  // namespace

std::vector<Stroke> crosshairOf(const PlaneLayout& layout, const PlanePane& pane, const StackInfo& stack,
                                views::Cut cut, Index z, double ratio) {
  const double width = std::floor(ratio);
  // Lines are sharp on the pixels, and never far from the pane.
  const auto sharp = [&](const Vector& point) {
    const QPointF pixel = layout.pixelOf(pane, point) - pane.area.topLeft();
    const auto held = [&](double at, int length) {
      return std::floor(std::clamp(at, -100.0, length + 100.0) - (width - 1) / 2) + width / 2;
    };
    return QPointF(held(pixel.x(), pane.area.width()), held(pixel.y(), pane.area.height()));
  };
  const Vector crossing = pointOf(cut.crossing(stack.shape, z));
  const QPointF middle = sharp(crossing);
  std::vector<Stroke> strokes;
  for (const bool upright : {true, false}) {
    const int axis = upright ? axisRight(pane.view) : axisDown(pane.view);
    const auto add = [&](QPointF through, double from, double to, std::uint8_t opacity) {
      const auto at = [&](double along) {
        return upright ? QPointF(through.x(), along) : QPointF(along, through.y());
      };
      if (from < to)
        strokes.push_back(guideBetween(at(from), at(to), width, views::kAxisColours[axis], opacity));
    };
    const double length = upright ? pane.area.height() : pane.area.width();
    // The voxels at the crossing stay clear.
    const double gap_at = upright ? middle.y() : middle.x();
    add(middle, 0, gap_at - 9 * ratio, 190);
    add(middle, gap_at + 9 * ratio, length, 190);

    cut.view = axis == 0 ? views::View::XY : axis == 1 ? views::View::XZ : views::View::YZ;
    const Range slab = views::slabOf(stack, z, cut);
    if (slab.size() == 1) continue;
    for (const Index face : {slab.begin, slab.end}) {
      Vector point = crossing;
      point[axis] = static_cast<double>(face) - 0.5;
      if (face > 0 && face < stack.shape.size()[axis]) add(sharp(point), 0, length, 80);
    }
  }
  return strokes;
}

std::vector<Stroke> obliqueGuidesOf(const PlaneLayout& layout, const Vector& pivot, double ratio) {
  const steps::SectionGrid& grid = layout.grid();
  const PlanePane& pane = layout.panes().front();
  Rays rays{.basis = grid.basis, .sides = grid.stack.sides, .centre = grid.stack.centre()};
  for (int axis = 0; axis < 3; ++axis) {
    rays.clip[axis] = {-0.5, static_cast<double>(grid.stack.size[axis]) - 0.5};
    if (pane.viewport.stretch > 0) continue;
    rays.basis.down[axis] = -grid.basis.down[axis];
    rays.basis.ahead[axis] = -grid.basis.ahead[axis];
  }
  const QPointF centre = layout.pixelOf(pane, rays.centre);
  const double scale = pane.viewport.zoom / grid.pixel;
  std::vector<Stroke> strokes = views::axesOf(
      rays, {pane.area.width(), pane.area.height(), -centre.x() / scale, -centre.y() / scale, scale}, ratio);

  // The edges cross the picture, and must not be taken for a part of it.
  for (Stroke& stroke : strokes) {
    if (stroke.opacity < 255) stroke.opacity /= 2;
  }
  const std::vector<QPointF> corners = cornersOfCut(layout, rays.clip, pivot);
  for (std::size_t i = 0; i < corners.size(); ++i)
    strokes.push_back(
        guideBetween(corners[i], corners[(i + 1) % corners.size()], ratio, {232, 182, 86}, 200));

  const QPointF at = layout.pixelOf(pane, pivot);
  for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
    strokes.push_back(
        guideBetween(at + 4 * ratio * way, at + 9 * ratio * way, 1.3 * ratio, {255, 255, 255}, 210));
  return strokes;
}

Tag tagOf(const PlanePane& pane, bool below, double ratio) {
  const int across = views::axisAcross(pane.view);
  const QRectF area(QPointF(pane.area.topLeft()) / ratio, QSizeF(pane.area.size()) / ratio);
  return {{area.left(), below ? area.bottom() + 12 : area.top() - 12},
          std::array{"XY", "XZ", "YZ"}[across],
          theme::colourOf(views::kAxisColours[across])};
}

}  // namespace lamina::ui
