#include "ui/canvas/sketch.h"

#include <QPainter>
#include <algorithm>

namespace lamina::ui {
namespace {

/// So that a line can be seen on bright voxels too.
constexpr QColor kSketchShadow{0, 0, 0, 130};

void strokeSketch(QPainter& painter, const Sketch& sketch, const QPen& pen) {
  painter.setPen(pen);
  for (const QPolygonF& path : sketch.paths) {
    if (sketch.stroke == Sketch::Stroke::Closed) painter.drawPolygon(path);
    if (sketch.stroke == Sketch::Stroke::Open) painter.drawPolyline(path);
    if (sketch.stroke != Sketch::Stroke::Crosses) continue;
    for (const QPointF& point : path) {
      for (const QPointF& arm : {QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)})
        painter.drawLine(point + 3 * arm, point + 7 * arm);
    }
  }
}

void paintSketchLabel(QPainter& painter, const Sketch& sketch) {
  const QPolygonF& path = sketch.paths.front();
  const QRectF bounds = path.boundingRect();
  const QPointF top = *std::min_element(
      path.begin(), path.end(), [](const QPointF& one, const QPointF& other) { return one.y() < other.y(); });
  const QFontMetricsF metrics(painter.font());
  const QString text = metrics.elidedText(sketch.label, Qt::ElideRight, 160);
  QRectF pill(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2);
  const bool is_level = path.size() == 4 && path[0].y() == path[1].y();
  pill.moveCenter({is_level ? bounds.center().x() : top.x(), top.y() - 9 - pill.height() / 2});
  if (pill.top() < 0 && top.y() >= 0) pill.moveTop(0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(16, 18, 21, 190));
  painter.drawRoundedRect(pill, 4, 4);
  painter.setPen(sketch.colour);
  painter.drawText(pill, Qt::AlignCenter, text);
}

}  // namespace

void paintSketches(QPainter& painter, const std::vector<Sketch>& sketches) {
  // Lines of more than one pixel are many times slower to draw.
  const bool crowded = sketches.size() > 150;
  painter.save();
  QFont small = painter.font();
  small.setPointSizeF(small.pointSizeF() * 0.88);
  painter.setFont(small);
  for (const Sketch& sketch : sketches) {
    const auto pen = [](const QColor& colour, double width) {
      return QPen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    };
    painter.setBrush(Qt::NoBrush);
    QColor tint = sketch.colour;
    tint.setAlpha(60);
    if (sketch.band_width > 0) strokeSketch(painter, sketch, pen(tint, sketch.band_width));
    const double width = sketch.bold ? 2 : 1.25;
    if (!crowded) strokeSketch(painter, sketch, pen(kSketchShadow, width + 2));
    strokeSketch(painter, sketch,
                 pen(crowded && sketch.bold ? QColor(Qt::white) : sketch.colour, crowded ? 0 : width));
    if (!sketch.label.isEmpty()) paintSketchLabel(painter, sketch);
    painter.setPen(QPen(QColor(16, 18, 21), 1.2));
    painter.setBrush(Qt::white);
    for (const QPointF& handle : sketch.handles) painter.drawEllipse(handle, 4, 4);
  }
  painter.restore();
}

}  // namespace lamina::ui
