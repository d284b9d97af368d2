#pragma once

#include <QObject>

class QAction;
class QMenu;
class QWidget;

namespace lamina::ui {

class Workspace;

/// The Window menu: the open stacks, how they are arranged, and the theme.
class WindowActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns the menu.
  WindowActions(Workspace& workspace, QWidget* window);

  QMenu* menu() const { return menu_; }
  QAction* sideBySideAction() const { return side_by_side_; }
  QAction* linkAction() const { return link_; }
  /// Checked while the sidebar is wanted.
  QAction* sidebarAction() const { return sidebar_; }

 private:
  void addStackCommands();
  void addLayoutCommands();
  void shareRecipe();
  void refresh();

  Workspace& workspace_;
  QWidget* window_;
  QMenu* menu_;
  QList<QAction*> for_several_;
  QAction* side_by_side_ = nullptr;
  QAction* link_ = nullptr;
  QAction* sidebar_ = nullptr;
};

}  // namespace lamina::ui
