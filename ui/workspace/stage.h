#pragma once

#include <QPointer>
#include <QWidget>
#include <vector>

#include "ui/workspace/workspace.h"

namespace lamina::ui {

/// Lays out the pages that are on show. Side by side, each has its name above it, and a click or the keyboard
/// in one makes it the current one.
class Stage : public QWidget {
 public:
  /// Call it once, with the workspace whose pages are this widget's children.
  void present(Workspace& workspace);

  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Cell;

  std::vector<Cell> cells() const;
  void arrange();

  QPointer<Workspace> workspace_;
};

}  // namespace lamina::ui
