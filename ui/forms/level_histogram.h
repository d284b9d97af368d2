#pragma once

#include <QWidget>
#include <functional>
#include <memory>
#include <optional>

#include "ops/histogram.h"

namespace lamina::ui {

/// The histogram of a step's input, with the level that parts it in two. The level can be dragged.
class LevelHistogram : public QWidget {
 public:
  /// As for a Slider.
  LevelHistogram(std::function<void(double)> moved, std::function<void(bool)> dragged, QWidget* parent);

  /// The histogram may be null. With `below`, the values up to the level are the ones that are lit.
  void present(std::shared_ptr<const Histogram> histogram, std::optional<double> level, bool below);
  /// Where a value is across the widget.
  double xOf(double value) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  QRectF plot() const;
  void paintLevel(QPainter& painter, double level) const;
  void setDragging(bool dragging);

  std::function<void(double)> moved_;
  std::function<void(bool)> dragged_;
  std::shared_ptr<const Histogram> histogram_;
  Interval domain_{0, 1};
  std::optional<double> level_;
  bool below_ = false;
  bool dragging_ = false;
};

}  // namespace lamina::ui
