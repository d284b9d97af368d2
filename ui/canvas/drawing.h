#pragma once

#include <QColor>
#include <QRect>
#include <QString>
#include <optional>
#include <vector>

#include "ops/presenter.h"
#include "ui/canvas/sketch.h"
#include "ui/figures/canvas_legend.h"

class QPainter;
class QSizeF;

namespace lamina::ui {

/// A scene, and where on the canvas its top left corner is, in device pixels.
struct Pane {
  QPoint corner{};
  Scene scene{};
  /// So many of the stack's columns make one of the scene's.
  Index reduction = 1;

  QRect area() const { return {corner, QSize(scene.viewport.width, scene.viewport.height)}; }
  /// The part of it that lies within a part of the canvas.
  Pane within(const QRect& part) const;
};

/// A circle around a point of the slice, in the widget's units.
struct Ring {
  QPointF centre{};
  double radius = 0;
  QColor colour{};
  bool bold = false;

  bool operator==(const Ring&) const = default;
};

/// A line of text that begins at a point, in the widget's units.
struct Tag {
  QPointF at{};
  QString text{};
  QColor colour{};

  bool operator==(const Tag&) const = default;
};

/// What is painted over the panes. It is a value, so that a canvas can tell when it has not changed.
struct Overlay {
  /// Where, from 0 to 1, the line between before and after is.
  std::optional<double> split{};
  /// Small labels at the top, on either side of the split if there is one.
  QString left_caption{};
  QString right_caption{};
  /// At the bottom: how the picture falls short of the stack.
  QString note{};
  /// In the middle, over a dimmed picture.
  QString headline{};
  QString detail{};
  bool is_failure = false;
  std::vector<Tag> tags{};
  std::vector<Ring> rings{};
  std::vector<Sketch> sketches{};
  std::vector<CanvasLegend> legends{};
  /// Where channels stand side by side: the part of the canvas that all but the legends and the message keep
  /// to.
  std::optional<QSizeF> first_panel{};

  bool operator==(const Overlay&) const = default;
};

/// `size` is the canvas's, in the painter's units.
void paintOverlay(QPainter& painter, const Overlay& overlay, const QSizeF& size);

/// All that a canvas shows. The panes do not overlap, and around them is the background.
struct Drawing {
  std::vector<Pane> panes{};
  Overlay overlay{};
};

/// Whether all but what is within the panes is the same.
bool sameLayout(const Drawing& first, const Drawing& second);
/// Whether every pixel is. Voxels are told apart by their address, so both must still hold their blocks.
bool samePixels(const Drawing& first, const Drawing& second);

}  // namespace lamina::ui
