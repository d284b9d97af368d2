#pragma once

#include <QObject>

#include "ui/view/axes.h"

class QAction;
class QKeyEvent;
class QMenu;
class QWidget;

namespace lamina::ui {

class Player;
class SliceView;
class Viewer;

/// Whether other programs show row 0 of the open file at the bottom.
bool countsRowsUpward(const Viewer& viewer);

/// The View menu, and the keys that move through a stack.
class ViewActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this. The arrows and B work there while the widget with the focus has no use for them.
  ViewActions(Viewer& viewer, SliceView& view, Player& player, QWidget* window);

  QMenu* menu() const { return menu_; }
  QAction* zoomInAction() const { return zoom_in_; }
  QAction* zoomOutAction() const { return zoom_out_; }
  QAction* fitAction() const { return fit_; }
  QAction* actualSizeAction() const { return actual_size_; }
  QAction* upwardAction() const { return upward_; }
  QAction* compareAction() const { return compare_; }

 signals:
  /// The user wants whatever is running to stop.
  void stopRequested();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void addZoomCommands();
  void addUpwardCommand();
  void addStepCommands();
  void addDisplayCommands();
  void refresh();
  bool handleKey(const QKeyEvent& key);
  void step(StepKey key, Index direction);
  void setPeek(bool peek);

  Viewer& viewer_;
  SliceView& view_;
  Player& player_;
  QMenu* menu_;
  QAction* zoom_in_ = nullptr;
  QAction* zoom_out_ = nullptr;
  QAction* fit_ = nullptr;
  QAction* actual_size_ = nullptr;
  QAction* upward_ = nullptr;
  QAction* composite_ = nullptr;
  QAction* compare_ = nullptr;
};

}  // namespace lamina::ui
