#include "ui/objects/curves.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// The colours of channels and regions are made for a dark image, and may be lost on the plot's ground.
QColor inkOfCurve(const QColor& colour) {
  const bool on_light = theme::kField.lightness() > 128;
  const float lightness =
      on_light ? std::min(colour.lightnessF(), 0.38F) : std::max(colour.lightnessF(), 0.6F);
  return QColor::fromHslF(colour.hslHueF(), colour.hslSaturationF(), lightness);
}

/// Of the points in one column of pixels, only the highest and the lowest can be seen.
void addThinned(QPolygonF& line, const QPointF& point) {
  const qsizetype size = line.size();
  if (size < 2 || std::floor(line[size - 2].x()) != std::floor(point.x())) return line.push_back(point);
  const auto [top, bottom] = std::minmax({line[size - 2].y(), line[size - 1].y(), point.y()});
  line[size - 2].setY(top);
  line[size - 1].setY(bottom);
}

void paintLegend(QPainter& painter, const Curves& curves, const QRectF& area) {
  double right = area.right();
  for (auto line = curves.lines.rbegin(); line != curves.lines.rend(); ++line) {
    const QString name = painter.fontMetrics().elidedText(line->name, Qt::ElideRight, 110);
    const double width = painter.fontMetrics().horizontalAdvance(name) + 10;
    const QRectF place(right - width, 1, width, painter.fontMetrics().height());
    if (place.left() < area.left()) return;
    QColor ground = theme::kField;
    ground.setAlpha(200);
    painter.fillRect(place, ground);
    painter.setPen(inkOfCurve(line->colour));
    painter.drawText(place, Qt::AlignCenter, name);
    right -= width;
  }
}

}  // namespace

void paintCurves(QPainter& painter, const Curves& curves, const QRectF& area,
                 const std::function<QPointF(std::size_t)>& place_of, double marker_x,
                 std::span<const std::uint32_t> selected) {
  if (std::isfinite(marker_x))
    painter.fillRect(QRectF(std::round(marker_x), area.top(), 1, area.height()), theme::kDimText);
  painter.setRenderHint(QPainter::Antialiasing);
  std::size_t row = 0;
  for (const Curves::Line& line : curves.lines) {
    const QColor ink = inkOfCurve(line.colour);
    // Lines of more than one pixel are many times slower to draw.
    const bool light = curves.lines.size() > 8 || line.rows > 600;
    painter.setPen(QPen(ink, light ? 0 : 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(ink);
    QPolygonF stretch;
    const auto finish_stretch = [&] {
      painter.drawPolyline(stretch);
      if (stretch.size() == 1 || (line.rows < 32 && !light)) {
        for (const QPointF& point : stretch) painter.drawEllipse(point, 1.6, 1.6);
      }
      stretch.clear();
    };
    for (const std::size_t end = row + line.rows; row < end; ++row) {
      const QPointF point = place_of(row);
      std::isfinite(point.x() + point.y()) ? addThinned(stretch, point) : finish_stretch();
    }
    finish_stretch();
  }
  if (curves.lines.size() > 1 && curves.lines.size() <= 8) paintLegend(painter, curves, area);
  painter.setPen(QPen(theme::kText, 1.5));
  painter.setBrush(Qt::NoBrush);
  for (const std::uint32_t chosen : selected) {
    const QPointF point = place_of(chosen);
    if (std::isfinite(point.x() + point.y())) painter.drawEllipse(point, 4, 4);
  }
}

}  // namespace lamina::ui
