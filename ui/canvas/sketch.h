#pragma once

#include <QColor>
#include <QPolygonF>
#include <QString>
#include <vector>

class QPainter;

namespace lamina::ui {

/// Lines that are drawn over a slice, in the widget's units.
struct Sketch {
  enum class Stroke : std::uint8_t { Closed, Open, Crosses };

  Stroke stroke = Stroke::Closed;
  std::vector<QPolygonF> paths{};
  QColor colour{};
  bool bold = false;
  /// Of a translucent band along the paths.
  double band_width = 0;
  QPolygonF handles{};
  QString label{};

  bool operator==(const Sketch&) const = default;
};

void paintSketches(QPainter& painter, const std::vector<Sketch>& sketches);

}  // namespace lamina::ui
