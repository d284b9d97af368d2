#pragma once

#include <QWidget>
#include <functional>

#include "core/box.h"

namespace lamina::ui {

/// A slider with a handle for each end of a range of indices. If it is given the focus, Left and Right move
/// the start, and Down and Up the end.
class RangeSlider : public QWidget {
 public:
  /// `moved` is told each range that the user gives it, which is never empty. `dragged` is told true before
  /// and false after each drag.
  RangeSlider(std::function<void(Range)> moved, std::function<void(bool)> dragged, QWidget* parent);

  /// `range` lies within 0 to `length`.
  void present(Range range, Index length);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  double xOf(Index index) const;

  std::function<void(Range)> moved_;
  std::function<void(bool)> dragged_;
  Range range_{0, 1};
  Index length_ = 1;
  /// The end that is being dragged, or null.
  Index Range::*held_ = nullptr;
};

}  // namespace lamina::ui
