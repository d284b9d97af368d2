#pragma once

#include <QWidget>

class QTabBar;

namespace lamina::ui {

class StackCloser;
class WindowActions;
class Workspace;

/// A tab for each stack, and the buttons that arrange them. With one stack it is hidden.
class TabRow : public QWidget {
 public:
  TabRow(Workspace& workspace, const WindowActions& actions, StackCloser& closer);

 private:
  void refresh();
  void addTab();

  Workspace& workspace_;
  StackCloser& closer_;
  QTabBar* tabs_;
};

}  // namespace lamina::ui
