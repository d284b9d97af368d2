#pragma once

#include <QWidget>

#include "pipeline/views/sight.h"

namespace lamina::ui {

class Viewer;

/// The opacity curve of the 3D view, over the active channel's histogram and colours.
class OpacityEditor : public QWidget {
 public:
  explicit OpacityEditor(Viewer& viewer);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using Curve = std::vector<views::OpacityPoint>;

  const Curve& curve() const;
  QRectF plot() const;
  QPointF placeOf(const views::OpacityPoint& point) const;
  views::OpacityPoint pointAt(QPointF place) const;
  void paintHistogram(QPainter& painter, const Interval& range) const;
  /// Each of these acts on the chosen point. It stays between its neighbours, and two points always remain.
  void moveTo(views::OpacityPoint point);
  void insert(views::OpacityPoint point);
  void remove();

  Viewer& viewer_;
  std::size_t chosen_ = 0;
};

}  // namespace lamina::ui
