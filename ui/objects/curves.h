#pragma once

#include <QColor>
#include <QRectF>
#include <QString>
#include <functional>
#include <optional>
#include <span>
#include <vector>

class QPainter;

namespace lamina::ui {

/// How the rows of a table are joined into the lines of a plot.
struct Curves {
  struct Line {
    /// Each line takes so many rows, after those of the one before.
    std::size_t rows = 0;
    QColor colour{};
    QString name{};

    bool operator==(const Line&) const = default;
  };

  std::vector<Line> lines{};
  /// The x at which an upright line stands.
  std::optional<double> marker{};
  /// Shown while there are no rows.
  QString placeholder{};

  bool operator==(const Curves&) const = default;
};

/// `place_of` a row and `marker_x` are in the painter's units. A line has a gap where they are not finite.
void paintCurves(QPainter& painter, const Curves& curves, const QRectF& area,
                 const std::function<QPointF(std::size_t row)>& place_of, double marker_x,
                 std::span<const std::uint32_t> selected);

}  // namespace lamina::ui
