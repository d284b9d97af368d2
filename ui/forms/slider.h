#pragma once

#include <QAbstractSlider>
#include <functional>
#include <optional>
#include <vector>

#include "core/sample_type.h"

namespace lamina::ui {

/// A slider over round numbers. It jumps to a click, and leaves the wheel to the panel.
class Slider : public QAbstractSlider {
 public:
  /// `moved` is told each value that the user gives it. `dragged` is told true before and false after each
  /// press of the button or of a key.
  Slider(std::function<void(double)> moved, std::function<void(bool)> dragged, QWidget* parent);

  /// Ignored during a drag, so that the handle stays under the pointer.
  void present(std::optional<double> number, const Interval& range, bool whole_numbers);
  /// To the next stop above or below the number, never the other way.
  void stepBy(int stops);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void setDragging(bool dragging);
  void moveTo(int stop);
  void moveToPixel(double x);
  double handleX() const;

  std::function<void(double)> moved_;
  std::function<void(bool)> dragged_;
  std::optional<std::pair<Interval, bool>> scale_;
  std::vector<double> stops_{0};
  /// It can lie between stops, or beyond them.
  std::optional<double> number_;
  double grip_offset_ = 0;
};

}  // namespace lamina::ui
