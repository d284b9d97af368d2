#pragma once

#include "ui/canvas/drawing.h"

namespace lamina::ui {

class Viewer;

/// How a canvas is shared out when channels stand side by side. The blend has the first panel, at the
/// canvas's corner, so whatever draws or measures a picture needs to know only the size of that. Lengths are
/// in device pixels.
class ChannelPanels {
 public:
  /// `ratio` is the device pixels to one of the widget's units.
  ChannelPanels(const Viewer& viewer, QSize canvas, double ratio);

  /// That of the canvas, unless channels stand side by side.
  QSize size() const { return size_; }
  /// The same place in the first panel.
  QPointF inFirst(QPointF point) const;
  /// Adds the other panels, and the marks of all, to a drawing of the first.
  void complete(Drawing& drawing) const;

 private:
  const Viewer& viewer_;
  double ratio_;
  /// Those that have a panel.
  std::vector<Index> channels_;
  int columns_ = 1;
  QSize size_;
  /// From one panel to the next.
  QSize pitch_;
};

}  // namespace lamina::ui
