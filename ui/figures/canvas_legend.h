#pragma once

#include <QRect>

#include "figure/legend.h"

class QPainter;

namespace lamina::ui {

/// The marks of one picture on a canvas.
struct CanvasLegend {
  figure::Legend legend{};
  /// What can be seen of the picture, and the part of the canvas that it has, in device pixels.
  QRect area{};
  QRect panel{};
  /// Device pixels to one of the widget's units.
  double ratio = 1;

  bool operator==(const CanvasLegend&) const = default;
};

/// The painter is in the widget's units.
void paintLegend(QPainter& painter, const CanvasLegend& placed);

}  // namespace lamina::ui
