#pragma once

#include <QWidget>

class QTabBar;

namespace lamina::ui {

class WindowActions;
class Workspace;

/// A tab for each stack, and the buttons that arrange them. With one stack it is hidden.
class TabRow : public QWidget {
 public:
  TabRow(Workspace& workspace, WindowActions& actions);

 private:
  void refresh();
  void addTab();

  Workspace& workspace_;
  WindowActions& actions_;
  QTabBar* tabs_;
};

}  // namespace lamina::ui
