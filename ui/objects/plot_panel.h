#pragma once

#include <QWidget>

#include "ui/objects/columns.h"
#include "ui/objects/plot_view.h"

class QToolButton;

namespace lamina::ui {

class Picker;

/// A plot under the choice of its columns, and the choice of the column that colours the objects.
class PlotPanel : public QWidget {
 public:
  explicit PlotPanel(ObjectTable& table, QWidget* parent = nullptr);

  PlotView& plot() const { return *plot_; }
  /// Call this whenever the table's rows have changed.
  void present(const std::vector<ColumnFace>& faces);

 private:
  void refreshRangeButton();

  ObjectTable& table_;
  PlotView* plot_;
  Picker* x_;
  Picker* y_;
  QToolButton* keep_range_;
  QWidget* colour_row_;
  Picker* colour_;
  QWidget* legend_;
};

}  // namespace lamina::ui
