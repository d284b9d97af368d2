#pragma once

#include <QWidget>
#include <memory>

#include "ops/histogram.h"
#include "ops/presenter.h"

namespace lamina::ui {

/// A histogram on a logarithmic scale, over the colours that its values get. Either limit can be dragged.
class HistogramView : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramView(QWidget* parent = nullptr);

  /// Null for an empty plot.
  void display(std::shared_ptr<const Histogram> histogram, const Shading& shading);
  /// Where a value is across the widget.
  double xOf(double value) const;

 signals:
  void limitsDragged(lamina::Interval range);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QRectF plot() const;
  double valueAt(double x) const;
  void fitDomain();
  void paintCounts(QPainter& painter) const;
  void paintColours(QPainter& painter) const;
  void paintLimits(QPainter& painter) const;

  std::shared_ptr<const Histogram> histogram_;
  Shading shading_;
  /// The values at the plot's edges. They stay put during a drag.
  Interval domain_{0, 1};
  /// The limit that is being dragged, or null.
  double Interval::*dragged_ = nullptr;
};

}  // namespace lamina::ui
