#include "ui/canvas/drawing.h"

#include <QPainter>
#include <QTextOption>
#include <algorithm>
#include <cmath>

#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

constexpr double kOverlayGap = 12;

/// `at` is the point of its top edge that `anchor` says: from 0 at its left end to 1 at its right.
void paintCaption(QPainter& painter, const QString& text, QPointF at, double anchor,
                  const QColor& colour = theme::kCanvasText) {
  if (text.isEmpty()) return;
  const QFontMetricsF metrics(painter.font());
  const QSizeF size(metrics.horizontalAdvance(text) + 20, metrics.height() + 8);
  const QRectF pill({at.x() - anchor * size.width(), at.y()}, size);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(16, 18, 21, 205));
  painter.drawRoundedRect(pill, size.height() / 2, size.height() / 2);
  painter.setPen(colour);
  painter.drawText(pill, Qt::AlignCenter, text);
}

void paintSplit(QPainter& painter, double x, double height) {
  painter.fillRect(QRectF(x - 2, 0, 4, height), QColor(0, 0, 0, 90));
  painter.fillRect(QRectF(x - 1, 0, 2, height), theme::kCanvasText);
  const QPointF middle(x, height / 2);
  painter.setPen(QPen(QColor(0, 0, 0, 90), 1.5));
  painter.setBrush(theme::kCanvasText);
  painter.drawEllipse(middle, 13, 13);
  painter.setPen(QPen(QColor(theme::kCanvas), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (const double side : {-1.0, 1.0}) {
    painter.drawPolyline(QPolygonF{middle + QPointF(3 * side, -4), middle + QPointF(7 * side, 0),
                                   middle + QPointF(3 * side, 4)});
  }
}

void paintRings(QPainter& painter, const std::vector<Ring>& rings) {
  // More than this many would cover the picture, and be slow to draw.
  constexpr std::size_t kMostRings = 1500;
  painter.setBrush(Qt::NoBrush);
  for (const Ring& ring : rings) {
    if (rings.size() > kMostRings && !ring.bold) {
      painter.fillRect(QRect(ring.centre.toPoint() - QPoint(1, 1), QSize(2, 2)), ring.colour);
      continue;
    }
    const bool fine = ring.bold || rings.size() <= kMostRings / 4;
    const double width = ring.bold ? 2 : fine ? 1.3 : 1;
    if (fine) {
      // A dark edge sets it off from a bright image.
      painter.setPen(QPen(QColor(0, 0, 0, ring.colour.alpha() / 2), width + 2));
      painter.drawEllipse(ring.centre, ring.radius, ring.radius);
    }
    painter.setPen(QPen(ring.colour, width));
    painter.drawEllipse(ring.centre, ring.radius, ring.radius);
  }
}

void paintMessage(QPainter& painter, const Overlay& overlay, const QSizeF& size) {
  QColor veil(theme::kCanvas);
  veil.setAlpha(190);
  painter.fillRect(QRectF({}, size), veil);

  const double width = std::min(560.0, size.width() - 2 * kOverlayGap);
  const QRectF column((size.width() - width) / 2, 0, width, size.height());
  QTextOption centred(Qt::AlignHCenter);
  centred.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  const double detail_height = painter.boundingRect(column, overlay.detail, centred).height();
  const double divide = (size.height() - detail_height) / 2 + kOverlayGap;
  painter.setPen(theme::kCanvasDimText);
  painter.drawText(column.adjusted(0, divide, 0, 0), overlay.detail, centred);

  QFont large = painter.font();
  large.setPointSizeF(large.pointSizeF() * 1.4);
  painter.setFont(large);
  painter.setPen(overlay.is_failure ? theme::kCanvasError : theme::kCanvasText);
  painter.drawText(QRectF(0, 0, size.width(), divide - kOverlayGap), Qt::AlignHCenter | Qt::AlignBottom,
                   overlay.headline);
}

}  // namespace

Pane Pane::within(const QRect& part) const {
  const QRect kept = area().intersected(part);
  const QPoint cut_off = kept.topLeft() - corner;
  Pane pane{kept.topLeft(), scene, reduction};
  Viewport& viewport = pane.scene.viewport;
  viewport.width = kept.width();
  viewport.height = kept.height();
  viewport.left += cut_off.x() / viewport.zoom;
  viewport.top += cut_off.y() / viewport.zoomDown();
  for (Stroke& stroke : pane.scene.strokes) {
    for (float* x : {&stroke.from_x, &stroke.to_x}) *x -= static_cast<float>(cut_off.x());
    for (float* y : {&stroke.from_y, &stroke.to_y}) *y -= static_cast<float>(cut_off.y());
  }
  return pane;
}

bool sameLayout(const Drawing& first, const Drawing& second) {
  return first.overlay == second.overlay &&
         std::ranges::equal(first.panes, second.panes, {}, &Pane::area, &Pane::area);
}

bool samePixels(const Drawing& first, const Drawing& second) {
  const auto same_block = [](const Block& one, const Block& other) {
    return one.slices == other.slices && one.box == other.box;
  };
  const auto same_layer = [&](const Layer& one, const Layer& other) {
    return same_block(one.block, other.block) && one.shading == other.shading;
  };
  const auto same_objects = [&](const ObjectLayer& one, const ObjectLayer& other) {
    return same_block(one.block, other.block) && one.marking == other.marking;
  };
  const auto same_scene = [&](const Scene& one, const Scene& other) {
    return one.viewport == other.viewport && std::ranges::equal(one.layers, other.layers, same_layer) &&
           std::ranges::equal(one.objects, other.objects, same_objects) && one.styles == other.styles &&
           one.rays == other.rays && one.strokes == other.strokes;
  };
  return sameLayout(first, second) &&
         std::ranges::equal(first.panes, second.panes, same_scene, &Pane::scene, &Pane::scene);
}

void paintOverlay(QPainter& painter, const Overlay& overlay, const QSizeF& size) {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const CanvasLegend& legend : overlay.legends) paintLegend(painter, legend);
  const QSizeF panel = overlay.first_panel.value_or(size);
  painter.setClipRect(QRectF({}, panel));
  paintRings(painter, overlay.rings);
  for (const Tag& tag : overlay.tags) {
    painter.setPen(tag.colour);
    painter.drawText(QRectF(tag.at - QPointF(0, 20), QSizeF(size.width(), 40)), Qt::AlignVCenter, tag.text);
  }
  paintSketches(painter, overlay.sketches);
  if (overlay.split) {
    const double x = std::round(*overlay.split * panel.width());
    paintSplit(painter, x, panel.height());
    paintCaption(painter, overlay.left_caption, {x - kOverlayGap, 20}, 1);
    paintCaption(painter, overlay.right_caption, {x + kOverlayGap, 20}, 0);
  } else {
    paintCaption(painter, overlay.left_caption, {20, 20}, 0);
  }
  painter.setClipping(false);
  paintCaption(painter, overlay.note, {size.width() / 2, size.height() - 32}, 0.5, QColor(232, 182, 86));
  if (!overlay.headline.isEmpty()) paintMessage(painter, overlay, size);
}

}  // namespace lamina::ui
