#pragma once

#include <QImage>
#include <QWidget>

#include "ui/objects/curves.h"
#include "ui/objects/object_table.h"
#include "ui/objects/plot_axis.h"

namespace lamina::ui {

/// A histogram of one column of an ObjectTable, or a scatter plot of two, over the rows that pass its filter.
/// It shows the selection, and a click or a drag makes one.
class PlotView : public QWidget {
  Q_OBJECT

 public:
  explicit PlotView(ObjectTable& table, QWidget* parent = nullptr);

  /// `y` is empty for a histogram.
  void setColumns(std::string x, std::string y);
  /// From now on the points are joined, the one nearest to the pointer is selected, and a drag chooses rows.
  void setCurves(Curves curves);
  /// The bounds of the last drag, while the selection is still what it made. Otherwise none.
  std::vector<Condition> draggedRange() const;
  /// Where values are in the widget. `y` is a count in a histogram.
  QPointF pointOf(double x, double y);

 signals:
  /// One row has been clicked.
  void rowChosen(std::uint32_t row);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void invalidate();
  /// Works out all that does not depend on the selection, unless that has been done.
  void prepare();
  QRectF area() const;
  QPointF placeOf(double x, double y) const;
  std::vector<double> countsOf(const Rows& rows) const;
  /// One pixel or a few for each row, brighter where they pile up.
  QImage cloudOf(const Rows& rows, bool selected) const;
  void paintAxes(QPainter& painter) const;
  void paintBars(QPainter& painter) const;
  void paintPoints(QPainter& painter);
  void followCurves(const QMouseEvent& event);
  void dragTo(const QPointF& point);
  void clickPoint(const QPointF& point, Qt::KeyboardModifiers modifiers);

  ObjectTable& table_;
  std::string x_name_;
  std::string y_name_;
  std::optional<Curves> curves_;

  bool prepared_ = false;
  /// Null if the table has no such column. y_ is null for a histogram.
  const Table::Column* x_ = nullptr;
  const Table::Column* y_ = nullptr;
  /// Those that pass the filter, in the table's own order, which is the quickest to read.
  Rows rows_;
  PlotAxis x_axis_;
  PlotAxis y_axis_;
  std::vector<double> counts_;
  double top_count_ = 1;
  QImage cloud_;

  std::optional<QPointF> press_;
  bool dragged_ = false;
  /// What was selected before a drag that adds to it.
  Rows kept_;
  /// In fractions of the axes.
  std::optional<QRectF> brush_;
  bool brushing_ = false;
};

}  // namespace lamina::ui
