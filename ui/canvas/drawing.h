#pragma once

#include <QPoint>
#include <QString>
#include <optional>
#include <vector>

#include "ops/presenter.h"

class QPainter;
class QSizeF;

namespace lamina::ui {

/// A scene, and where on the canvas its top left corner is, in device pixels.
struct Pane {
  QPoint corner{};
  Scene scene{};
};

/// What is painted over the panes. It is a value, so that a canvas can tell when it has not changed.
struct Overlay {
  /// Where, from 0 to 1, the line between before and after is.
  std::optional<double> split{};
  /// Small labels at the top, on either side of the split if there is one.
  QString left_caption{};
  QString right_caption{};
  /// In the middle, over a dimmed picture.
  QString headline{};
  QString detail{};
  bool is_failure = false;

  bool operator==(const Overlay&) const = default;
};

/// `size` is the canvas's, in the painter's units.
void paintOverlay(QPainter& painter, const Overlay& overlay, const QSizeF& size);

/// All that a canvas shows. The panes do not overlap.
struct Drawing {
  std::vector<Pane> panes{};
  Overlay overlay{};
};

}  // namespace lamina::ui
